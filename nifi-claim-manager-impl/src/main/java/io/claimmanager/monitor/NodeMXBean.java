package io.claimmanager.monitor;

/** A node in JMX, as {@code io.claimmanager:type=Node,node=1}. Totals run from start-up. */
public interface NodeMXBean extends DiskFigures {

    String getFlowFileDirectory();

    String getHealth();

    /** Returns the health as a number: 0 healthy, 1 paused, 2 disk full, 3 failed. */
    int getHealthCode();

    /** Returns why the node failed, or an empty string. */
    String getFailure();

    long getBarriers();

    long getBarrierWaiters();

    double getWaitersPerBarrier();

    double getBarrierTotalMillis();

    double getBarrierRecentMillis();

    double getBarrierLongestMillis();

    long getSegmentsAwaitingSync();

    long getSegmentsAwaitingDeletion();

    long getReclaimedBytes();

    long getFailedDeletes();

    /** Stops all deleting, archiving, expiry and hole punching, until resumed or restarted. */
    void pauseReclaiming();

    void resumeReclaiming();
}
