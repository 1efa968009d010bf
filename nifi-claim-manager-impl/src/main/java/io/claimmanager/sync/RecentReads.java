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

    /** Not the content claim itself: a hold ends when that is garbage. */
    private record Start(ResourceClaim segment, long offset) {
        Start(ContentClaim claim) {
            this(claim.getResourceClaim(), claim.getOffset());
        }
    }

    private static final class Log {
        private Map<Start, Long> readAt = new HashMap<>();
        private boolean imported;
    }

    @SuppressWarnings("ThreadLocalUsage") // one for each node
    private final ThreadLocal<Log> logs = ThreadLocal.withInitial(Log::new);

    /** Notes that the calling thread has received bytes of this content. */
    public void note(ContentClaim claim) {
        Map<Start, Long> reads = logs.get().readAt;
        if (reads.size() < MOST_PER_THREAD) {
            reads.put(new Start(claim), System.nanoTime());
        }
    }

    /** Says whether the calling thread has read this content at or after a {@link System#nanoTime()}. */
    public boolean wasReadSince(ContentClaim claim, long nanoTime) {
        Log log = logs.get();
        Long at = log.readAt.get(new Start(claim));
        return !log.imported && at != null && at - nanoTime >= 0;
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
}
