package io.claimmanager.status;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a running node shows to its operator, and the two things that the operator can ask of it. */
public interface NodeStatus {

    /** How the node is doing, worst last. */
    enum Health {
        HEALTHY,
        /** An operator has paused reclaiming. */
        PAUSED,
        /** Free space is below the reserve, so new data is refused. */
        DISK_FULL,
        /** A sync failed: nothing is acknowledged or destroyed until restart. */
        FAILED
    }

    /**
     * One container.
     *
     * @param replayReach the age of its oldest archived content, or zero if there is none
     */
    record ContainerStatus(
            String name, Accounts accounts, long capacity, long usable, long reserve, Duration replayReach) {}

    /**
     * Barriers since start-up.
     *
     * @param waiters the commits and other callers that waited for one
     * @param recent a moving average over roughly the last 16
     */
    record BarrierStatus(long barriers, long waiters, Duration total, Duration recent, Duration longest) {}

    /** The depths of the manager's queues, in segments, and totals since start-up. */
    record ReclaimStatus(long awaitingSync, long awaitingDeletion, long bytesReclaimed, long failedDeletes) {}

    /**
     * What one connection's FlowFiles, in memory or swapped out, keep on disk. Content that several connections share
     * counts for each.
     */
    record Holding(long flowFiles, long bytes) {}

    /** Identifies the node within its process. */
    Path flowFileDirectory();

    Set<String> containerNames();

    Health health();

    /** Returns the cause, when the health is {@link Health#FAILED}. */
    Optional<String> failure();

    /** Walks every FlowFile in memory: call it every few seconds at most. */
    List<ContainerStatus> containers();

    /** Maps connection identifiers to what they hold. Costs as much as {@link #containers()}. */
    Map<String, Holding> holdings();

    BarrierStatus barriers();

    ReclaimStatus reclaiming();

    /** Stops all deleting, archiving, expiry and hole punching, until resumed or restarted. */
    void pauseReclaiming();

    void resumeReclaiming();
}
