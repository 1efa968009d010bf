package io.claimmanager.usage;

import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.sync.SyncState;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;

/**
 * The one rule by which a running node destroys content. A segment is deleted or archived only if
 *
 * <ol>
 *   <li>it is sealed, with no holds and no commit under way;
 *   <li>its claimant count is zero, which covers work that is not committed;
 *   <li>no FlowFile in the journal or a swap file refers to it, which covers a count that NiFi took too low;
 *   <li>the last transaction that touched it is settled; and
 *   <li>start-up has finished, no sync has failed, and the operator has not paused reclaiming.
 * </ol>
 *
 * <p>A dead range needs the same, except that count and references must be equal instead of zero: then every claimant
 * is a recorded FlowFile, whose range is known.
 */
public final class DestructionRule {

    private final ResourceClaimManager counts;
    private final SyncState sync;
    private volatile boolean started;
    private volatile boolean paused;
    private volatile long doubtBeforeNumber;

    public DestructionRule(ResourceClaimManager counts, SyncState sync) {
        this.counts = counts;
        this.sync = sync;
    }

    /** Notes that NiFi has finished counting what it recovered. */
    public void start() {
        started = true;
    }

    public boolean isStarted() {
        return started;
    }

    public void setPaused(boolean paused) {
        this.paused = paused;
    }

    public boolean isPaused() {
        return paused;
    }

    /** Keeps every segment numbered below this run's first, because some references to them could not be read. */
    public void doubtBefore(long firstNumber) {
        doubtBeforeNumber = firstNumber;
    }

    /** Says whether anything at all may be destroyed now. That is all that an archived file needs. */
    public boolean isOpen() {
        return started && !paused && !sync.hasFailed();
    }

    /** Says whether a segment lacks only a barrier. */
    public boolean isDead(Usage usage) {
        synchronized (usage) {
            return started && usage.references() == 0 && isAccountedFor(usage);
        }
    }

    /** Says whether a barrier has covered the last transaction that touched a segment. */
    public boolean isSettled(Usage usage) {
        return usage.lastTransaction() <= sync.settled();
    }

    /** Condemns a segment if the rule allows. The caller must then destroy it, or reprieve it. */
    public boolean condemn(Usage usage) {
        synchronized (usage) {
            boolean allowed = isOpen() && isDead(usage) && isSettled(usage);
            if (allowed) {
                usage.condemn();
            }
            return allowed;
        }
    }

    /**
     * Narrows a segment to its live ranges if the rule allows. The rest can no longer be read or replayed, and may be
     * destroyed once {@link #mayPunch} agrees.
     *
     * @param additions what {@link Usage#additions()} said before the ranges were collected
     * @return the transaction that must be settled first, or {@link Long#MAX_VALUE} if the segment was not narrowed
     */
    public long narrow(Usage usage, Ranges live, long additions) {
        synchronized (usage) {
            if (!isOpen() || usage.additions() != additions || !isAccountedFor(usage)) {
                return Long.MAX_VALUE;
            }
            usage.narrow(live);
            return usage.lastTransaction();
        }
    }

    public boolean mayPunch(long transaction) {
        return isOpen() && transaction <= sync.settled();
    }

    /** Says whether every claimant of a segment is a recorded FlowFile, and no other can appear. */
    public boolean isAccountedFor(Usage usage) {
        synchronized (usage) {
            return Math.max(0, counts.getClaimantCount(usage.claim())) == usage.references()
                    && usage.isQuiet()
                    && !isInDoubt(usage);
        }
    }

    private boolean isInDoubt(Usage usage) {
        if (doubtBeforeNumber == 0) {
            return false;
        }
        SegmentAddress address = SegmentAddress.of(usage.claim());
        return address == null || !address.isNumberedFrom(doubtBeforeNumber);
    }
}
