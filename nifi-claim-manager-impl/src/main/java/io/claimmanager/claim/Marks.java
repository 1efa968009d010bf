package io.claimmanager.claim;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.api.ClaimStatistics;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/**
 * The marked claims, on their way from the mark to a drain.
 *
 * <pre>
 * mark -> AWAITING_SYNC -- cover --> DESTRUCTABLE -- drain --> gone
 *               \                     /
 *                `-> AWAITING_FREEZE -'
 * </pre>
 *
 * <p>From any state, a claim is forgotten when it is withdrawn or purged, and starts again when it is marked again.
 * Marks get rising tickets. A barrier asked for after one mark also began after all earlier ones, so covering a ticket
 * covers those below it. That is why a failed barrier needs no bookkeeping, and why one that was in flight during a
 * purge or a new mark cannot release too much.
 *
 * <p>The monitor guards every transition. Nothing blocks while holding it, and the queues have no bound. Only {@code
 * byClaim} is also read without it, so that counting an unmarked claim takes no lock. A mark is published there before
 * the count is read, and an increment looks there after it has counted, so one of the two always sees the other.
 */
final class Marks {

    /** The ticket of a claim that was not marked. */
    static final long NO_TICKET = 0;

    enum State {
        AWAITING_SYNC,
        AWAITING_FREEZE,
        DESTRUCTABLE
    }

    private final Ledger ledger;
    private final Map<ResourceClaim, Mark> byClaim = new ConcurrentHashMap<>();

    @GuardedBy("this")
    private final Line<Mark> awaitingSync = new Line<>();

    @GuardedBy("this")
    private final Line<Mark> destructable = new Line<>();

    @GuardedBy("this")
    private final Map<String, Line<Mark>> destructableByContainer = new HashMap<>();

    @GuardedBy("this")
    private long lastTicket = NO_TICKET;

    @GuardedBy("this")
    private long drained;

    @GuardedBy("this")
    private boolean waitingStopped;

    Marks(Ledger ledger) {
        this.ledger = ledger;
    }

    /**
     * Marks a claim that has no claimant, and returns its ticket. An earlier mark is replaced, since the host may have
     * claimed and released the claim since then without our seeing it.
     */
    synchronized long mark(ResourceClaim claim) {
        Mark mark = new Mark(claim, ++lastTicket);
        Mark earlier = byClaim.put(claim, mark);
        if (earlier != null) {
            earlier.dequeue();
        }
        if (isClaimed(claim)) {
            byClaim.remove(claim);
            return NO_TICKET;
        }
        mark.place = awaitingSync.add(mark);
        return mark.ticket;
    }

    /** Returns the ticket that covers every claim now awaiting sync. */
    synchronized long lastAwaitedTicket() {
        return awaitingSync.isEmpty() ? NO_TICKET : awaitingSync.last().ticket;
    }

    /** Records that a barrier which began after this ticket's mark has succeeded. */
    synchronized void cover(long ticket) {
        while (!awaitingSync.isEmpty() && awaitingSync.first().ticket <= ticket) {
            Mark mark = awaitingSync.first();
            mark.dequeue();
            mark.state = State.AWAITING_FREEZE;
            enqueueIfFrozen(mark);
        }
    }

    void frozen(ResourceClaim claim) {
        if (isMarked(claim)) {
            synchronized (this) {
                Mark mark = byClaim.get(claim);
                if (mark != null && mark.state == State.AWAITING_FREEZE) {
                    enqueueIfFrozen(mark);
                }
            }
        }
    }

    void withdraw(ResourceClaim claim) {
        if (isMarked(claim)) {
            forget(claim);
        }
    }

    synchronized boolean isIn(State state, ResourceClaim claim) {
        Mark mark = byClaim.get(claim);
        return mark != null && mark.state == state && !isClaimed(claim);
    }

    /** Drains one container, or all if it is null, waiting up to the given time for a first claim. */
    synchronized void drain(@Nullable String container, Collection<ResourceClaim> destination, int max, long nanos) {
        Line<Mark> queue = container == null ? destructable : queueOf(container);
        long start = System.nanoTime();
        while (max > 0 && deliver(queue, destination, max) == 0) {
            long waited = System.nanoTime() - start;
            if (waitingStopped || waited >= nanos) {
                return;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, nanos - waited);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return;
            }
        }
    }

    synchronized void stopWaiting() {
        waitingStopped = true;
        notifyAll();
    }

    /** Forgets the marks and the counts in one step, so that no drain takes a cleared count for a released claim. */
    synchronized void purge() {
        byClaim.values().forEach(Mark::dequeue);
        byClaim.clear();
        ledger.clear();
    }

    synchronized ClaimStatistics statistics(long underflows) {
        int awaitingFreeze = byClaim.size() - awaitingSync.size() - destructable.size();
        return new ClaimStatistics(awaitingSync.size(), awaitingFreeze, destructable.size(), drained, underflows);
    }

    @GuardedBy("this")
    private int deliver(Line<Mark> queue, Collection<ResourceClaim> destination, int max) {
        int delivered = 0;
        while (delivered < max && !queue.isEmpty()) {
            ResourceClaim claim = queue.first().claim;
            if (!isClaimed(claim)) {
                destination.add(claim); // before it is forgotten, in case the destination throws
                delivered++;
                drained++;
            }
            forget(claim);
        }
        return delivered;
    }

    @GuardedBy("this")
    private void enqueueIfFrozen(Mark mark) {
        if (!isWritable(mark.claim)) {
            mark.state = State.DESTRUCTABLE;
            mark.place = destructable.add(mark);
            mark.placeInContainer = queueOf(mark.claim.getContainer()).add(mark);
            notifyAll();
        }
    }

    private synchronized void forget(ResourceClaim claim) {
        Mark mark = byClaim.remove(claim);
        if (mark != null) {
            mark.dequeue();
        }
    }

    @GuardedBy("this")
    private Line<Mark> queueOf(String container) {
        return destructableByContainer.computeIfAbsent(container, name -> new Line<>());
    }

    /** Hashing a claim reads the memory that the host locks it in, which a thread that counts it too would feel. */
    private boolean isMarked(ResourceClaim claim) {
        return !byClaim.isEmpty() && byClaim.containsKey(claim);
    }

    private boolean isClaimed(ResourceClaim claim) {
        return ledger.count(claim) > 0;
    }

    /** Asks the ledger's instance too: the marked one may be a frozen copy, read back from a journal. */
    private boolean isWritable(ResourceClaim claim) {
        ResourceClaim known = ledger.find(claim.getContainer(), claim.getSection(), claim.getId());
        return claim.isWritable() || (known != null && known.isWritable());
    }

    private static final class Mark {
        private final ResourceClaim claim;
        private final long ticket;
        private State state = State.AWAITING_SYNC;
        private Line<Mark>.@Nullable Place place;
        private Line<Mark>.@Nullable Place placeInContainer;

        Mark(ResourceClaim claim, long ticket) {
            this.claim = claim;
            this.ticket = ticket;
        }

        void dequeue() {
            if (place != null) {
                place.leave();
            }
            if (placeInContainer != null) {
                placeInContainer.leave();
            }
        }
    }
}
