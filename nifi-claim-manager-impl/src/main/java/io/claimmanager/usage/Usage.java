package io.claimmanager.usage;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.disk.Disk;
import io.claimmanager.sync.SegmentTail;
import io.claimmanager.usage.Ranges.Range;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one segment's use, beside the host's claimant count.
 *
 * <p>A segment is writable, then sealed, then condemned; it goes back to sealed if destroying it fails. A sealed one
 * can be narrowed: from then on only its kept ranges may be read or newly referred to. A commit first {@link #admit
 * admits} a new reference, which vetoes both, and makes it a recorded one after its append.
 *
 * <p>The monitor guards all of that. Nothing blocks or touches the disk under it. {@link DestructionRule} decides.
 */
public final class Usage {

    private final ResourceClaim claim;
    private volatile @Nullable SegmentTail tail;
    private volatile @Nullable Ranges kept;
    private volatile @Nullable Ranges intact;
    private volatile @Nullable Ranges allocated;
    private volatile boolean allocationAssumed;
    private volatile long size;

    @GuardedBy("this")
    private int references;

    @GuardedBy("this")
    private int admitted;

    @GuardedBy("this")
    private long additions;

    @GuardedBy("this")
    private long lastTransaction = -1;

    @GuardedBy("this")
    private @Nullable Holds holds;

    @GuardedBy("this")
    private boolean condemned;

    Usage(ResourceClaim claim) {
        this.claim = claim;
    }

    public ResourceClaim claim() {
        return claim;
    }

    /** Returns null once the segment is known, also to recovery, to be whole on disk. */
    public @Nullable SegmentTail tail() {
        return tail;
    }

    public void setTail(@Nullable SegmentTail tail) {
        this.tail = tail;
    }

    /** Returns the file's length. For a file from an earlier run, that is 0 until the reconciler has seen it. */
    public long size() {
        return size;
    }

    public void setSize(long size) {
        this.size = size;
    }

    /** Returns the only ranges that may be read, or null if the segment has never been narrowed. */
    public @Nullable Ranges kept() {
        return kept;
    }

    /** Notes that everything outside these ranges has been given back. */
    public void setAllocated(Ranges ranges) {
        allocated = ranges;
        allocationAssumed = false;
    }

    /**
     * Takes over a segment with holes from an earlier run, which probably gave back all but the live ranges.
     *
     * @param intact if some live ranges are holes, all that is not. Nothing else is ever readable.
     */
    public void inheritHoles(Ranges live, @Nullable Ranges intact) {
        this.intact = intact;
        keep(live);
        allocated = live;
        allocationAssumed = true;
    }

    /** Says whether dead ranges may still take disk that {@link #bytesOnDisk()} leaves out. */
    public boolean isAllocationAssumed() {
        return allocationAssumed;
    }

    public long bytesOnDisk() {
        Ranges ranges = allocated;
        return ranges == null ? Disk.blocks(size) : ranges.blockBytes(size);
    }

    public synchronized boolean isReadable(Range range) {
        Ranges readable = kept;
        return !condemned && (readable == null || readable.contains(range));
    }

    /** Admits a new reference to a range, unless those bytes are gone or going. */
    public synchronized boolean admit(Range range) {
        if (!isReadable(range)) {
            return false;
        }
        admitRecorded();
        return true;
    }

    /** Admits a reference that only moves between memory and a swap file. */
    public synchronized void admitRecorded() {
        admitted++;
        additions++;
    }

    /** Ends an admission, whether or not its commit succeeded. */
    public synchronized void endAdmission() {
        admitted--;
        additions++;
    }

    /** Changes, and returns, the number of FlowFiles in the journal and in swap files that refer to the segment. */
    public synchronized int record(int change, long transaction) {
        references += change;
        additions += Math.max(0, change);
        lastTransaction = Math.max(lastTransaction, transaction);
        return references;
    }

    public synchronized int references() {
        return references;
    }

    /** Returns a number that changes whenever a reference is added or moved. */
    public synchronized long additions() {
        return additions;
    }

    public synchronized void hold(ContentClaim content) {
        if (holds == null) {
            holds = new Holds();
        }
        holds.add(content);
    }

    public synchronized void endHold(ContentClaim content) {
        if (holds != null) {
            holds.remove(content);
        }
    }

    public synchronized boolean isHeld() {
        if (holds != null && holds.isEmpty()) {
            holds = null;
        }
        return holds != null;
    }

    /** Sets what may be read of a segment that already has holes, or widens it by ranges known to be live. */
    public synchronized void keep(Ranges live) {
        Ranges before = kept;
        narrow(
                before == null
                        ? live
                        : new Ranges.Builder().add(before).add(live).build());
    }

    /** Takes back a condemnation whose deletion failed. */
    public synchronized void reprieve() {
        condemned = false;
    }

    /** Says whether nobody is writing to the segment, committing to it, or about to count it again. */
    synchronized boolean isQuiet() {
        SegmentTail unsynced = tail;
        return !condemned
                && !claim.isWritable()
                && admitted == 0
                && !isHeld()
                && (unsynced == null || !unsynced.isOwing());
    }

    synchronized long lastTransaction() {
        return lastTransaction;
    }

    synchronized void condemn() {
        condemned = true;
    }

    synchronized void narrow(Ranges live) {
        kept = live.within(intact);
    }
}
