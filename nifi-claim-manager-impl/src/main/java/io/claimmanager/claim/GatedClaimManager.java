package io.claimmanager.claim;

import io.claimmanager.api.ClaimManager;
import io.claimmanager.api.ClaimStatistics;
import io.claimmanager.api.PurgeHook;
import io.claimmanager.api.SyncBarrier;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.jspecify.annotations.Nullable;

/** The claim manager: a {@link Ledger} counts, {@link Marks} queues, and a {@link Gate} ties marks to the barrier. */
public final class GatedClaimManager implements ClaimManager {

    private final Ledger ledger;
    private final Marks marks;
    private final Gate gate;
    private final PurgeHooks purgeHooks = new PurgeHooks();
    private final AtomicLong underflows = new AtomicLong();

    private GatedClaimManager(Ledger ledger, SyncBarrier barrier) {
        this.ledger = ledger;
        this.marks = new Marks(ledger);
        this.gate = new Gate(marks, Objects.requireNonNull(barrier, "barrier"));
    }

    /** Returns a manager that keeps its own counts. */
    public static GatedClaimManager standalone(SyncBarrier barrier) {
        return new GatedClaimManager(new OwnLedger(), barrier);
    }

    /** Returns a manager whose claims and counts are the host's, and whose gate and queues are its own. */
    public static GatedClaimManager onLedger(ResourceClaimManager host, SyncBarrier barrier) {
        return new GatedClaimManager(new HostLedger(Objects.requireNonNull(host, "host")), barrier);
    }

    @Override
    public ResourceClaim newResourceClaim(
            String container, String section, String id, boolean lossTolerant, boolean writable) {
        return ledger.newClaim(container, section, id, lossTolerant, writable);
    }

    @Override
    public @Nullable ResourceClaim getResourceClaim(String container, String section, String id) {
        return ledger.find(container, section, id);
    }

    @Override
    public void freeze(@Nullable ResourceClaim claim) {
        if (claim != null) {
            ledger.freeze(claim);
            marks.frozen(claim);
        }
    }

    @Override
    public int getClaimantCount(@Nullable ResourceClaim claim) {
        return claim == null ? 0 : ledger.count(claim);
    }

    @Override
    public int incrementClaimantCount(@Nullable ResourceClaim claim) {
        return incrementClaimantCount(claim, false);
    }

    @Override
    public int incrementClaimantCount(@Nullable ResourceClaim claim, boolean newClaim) {
        if (claim == null) {
            return 0;
        }
        int count = ledger.increment(claim);
        if (count <= 1) {
            marks.withdraw(claim); // whatever the hint says: a wrong one must not cost data
        }
        return count;
    }

    @Override
    public int decrementClaimantCount(@Nullable ResourceClaim claim) {
        if (claim == null) {
            return 0;
        }
        // A mark that is still here predates an increment made on the host. Its barrier does not cover this release,
        // so it must go before a drain can see the count at zero.
        marks.withdraw(claim);
        int count = ledger.decrement(claim);
        if (count < 0) {
            underflows.incrementAndGet();
        }
        return count;
    }

    @Override
    public void markDestructable(@Nullable ResourceClaim claim) {
        if (claim != null) {
            gate.markAndWait(claim);
        }
    }

    @Override
    public void markDestructableLater(@Nullable ResourceClaim claim) {
        if (claim != null) {
            gate.markLater(claim);
        }
    }

    @Override
    public boolean isAwaitingSync(@Nullable ResourceClaim claim) {
        return claim != null && marks.isIn(Marks.State.AWAITING_SYNC, claim);
    }

    @Override
    public boolean isDestructable(@Nullable ResourceClaim claim) {
        return claim != null && marks.isIn(Marks.State.DESTRUCTABLE, claim);
    }

    @Override
    public void drainDestructableClaims(Collection<ResourceClaim> destination, int maxElements) {
        drain(null, destination, maxElements, 0);
    }

    @Override
    public void drainDestructableClaims(
            Collection<ResourceClaim> destination, int maxElements, long timeout, TimeUnit unit) {
        drain(null, destination, maxElements, unit.toNanos(timeout));
    }

    @Override
    public void drainDestructableClaims(
            String container, Collection<ResourceClaim> destination, int maxElements, long timeout, TimeUnit unit) {
        drain(Objects.requireNonNull(container, "container"), destination, maxElements, unit.toNanos(timeout));
    }

    private void drain(@Nullable String container, Collection<ResourceClaim> destination, int max, long nanos) {
        gate.retryIfFailed();
        marks.drain(container, destination, max, nanos);
    }

    @Override
    public void stopWaiting() {
        marks.stopWaiting();
    }

    @Override
    public void purge() {
        marks.purge();
        purgeHooks.runAll();
    }

    @Override
    public void addPurgeHook(PurgeHook hook) {
        purgeHooks.add(Objects.requireNonNull(hook, "hook"));
    }

    @Override
    public ClaimStatistics statistics() {
        return marks.statistics(underflows.get());
    }

    // NiFi 2.10 adds the five methods below to the interface, for cutting the tails off files. This manager never
    // offers a tail, and does not pass them on to the host, whose queue would fill up and block.

    /** Does nothing. */
    public void markTruncatable(ContentClaim claim) {}

    /** Delivers nothing. */
    public void drainTruncatableClaims(Collection<ContentClaim> destination, int maxElements) {}

    /** Does nothing. */
    public void incrementTruncationReferenceCount(ContentClaim claim) {}

    /** Returns zero, since no such references are counted. */
    public int decrementTruncationReferenceCount(ContentClaim claim) {
        return 0;
    }

    /** Returns zero, since no such references are counted. */
    public int getTruncationReferenceCount(ContentClaim claim) {
        return 0;
    }
}
