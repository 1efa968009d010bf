package io.claimmanager.sync;

import java.util.HashMap;
import java.util.Map;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;

/**
 * The content that each thread has read since its last commit: the evidence that new bytes could be made again.
 * Forgetting is always safe, because a commit without evidence waits for a barrier.
 */
public final class RecentReads {

    /** A commit of more FlowFiles than this hardly notices a barrier. */
    private static final int MOST_PER_THREAD = 4096;

    /**
     * Where a read began. It is not the content claim, because slices share that, and a hold ends when it is garbage.
     * A negative offset, inverted, is the start of a claim that was read from somewhere inside.
     */
    private record Start(ResourceClaim segment, long offset) {}

    private static final class Log {
        private Map<Start, Long> readAt = new HashMap<>();
        private boolean imported;
    }

    @SuppressWarnings("ThreadLocalUsage") // one for each node
    private final ThreadLocal<Log> logs = ThreadLocal.withInitial(Log::new);

    /** Notes that the calling thread has received bytes of a claim, from an offset in its file. */
    public void note(ContentClaim claim, long offset) {
        Map<Start, Long> reads = logs.get().readAt;
        if (reads.size() < MOST_PER_THREAD) {
            Long now = System.nanoTime();
            reads.put(new Start(claim.getResourceClaim(), offset), now);
            if (offset != claim.getOffset()) {
                reads.put(new Start(claim.getResourceClaim(), ~claim.getOffset()), now);
            }
        }
    }

    /**
     * Says whether the calling thread has read a range of a claim at or after a {@link System#nanoTime()}. NiFi starts
     * each read of a slice at its range's first byte.
     */
    public boolean wasReadSince(ContentClaim claim, long from, long to, long nanoTime) {
        boolean whole = to - from == claim.getLength() && from == claim.getOffset();
        return wasReadSince(new Start(claim.getResourceClaim(), from), nanoTime)
                || (whole && wasReadSince(new Start(claim.getResourceClaim(), ~from), nanoTime));
    }

    /** Notes that the calling thread has imported content, which comes from outside whatever else it read. */
    public void noteImport() {
        logs.get().imported = true;
    }

    public void forget() {
        Log log = logs.get();
        log.imported = false;
        if (!log.readAt.isEmpty()) {
            log.readAt = new HashMap<>();
        }
    }

    private boolean wasReadSince(Start start, long nanoTime) {
        Log log = logs.get();
        Long at = log.readAt.get(start);
        return !log.imported && at != null && at - nanoTime >= 0;
    }
}
