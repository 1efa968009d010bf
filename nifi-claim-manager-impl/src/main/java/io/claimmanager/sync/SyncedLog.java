package io.claimmanager.sync;

import java.io.IOException;
import java.util.List;

/** The journal as the barrier sees it. */
public interface SyncedLog {

    /**
     * The work of one barrier.
     *
     * @param last the last transaction that these syncs make durable
     * @param watermark the last transaction that those transactions themselves record as durable
     */
    record Unsynced(long last, long watermark, List<SyncState.Sync> syncs) {}

    /** Draws the boundary of a barrier. What is appended later belongs to the next. */
    Unsynced capture() throws IOException;

    /** Returns the last transaction that did more than record a watermark. */
    long lastChange();

    /** Returns a transaction that records the given durable one as such, appending one if need be. */
    long watermarkFor(long transaction) throws IOException;
}
