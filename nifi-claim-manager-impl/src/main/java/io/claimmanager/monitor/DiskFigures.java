package io.claimmanager.monitor;

/** The JMX attributes that say where the disk went: for one container, or summed for a node. */
public interface DiskFigures {

    long getLiveBytes();

    long getPinnedDeadBytes();

    long getAwaitingSyncBytes();

    long getAwaitingDeletionBytes();

    long getArchivedBytes();

    long getForeignBytes();

    /** Returns the sum of the six accounts above. */
    long getTotalBytes();

    /** Returns the age of the oldest archived content, or zero if there is none. */
    long getReplayReachSeconds();
}
