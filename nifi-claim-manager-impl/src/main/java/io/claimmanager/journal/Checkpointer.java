package io.claimmanager.journal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.SyncState;
import io.claimmanager.sync.Unfinished;
import java.io.IOException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces the journals by a snapshot. Recovery trusts a snapshot's content without looking, so a barrier comes
 * between capturing one and publishing it. The monitor keeps checkpoints apart; commits wait only for the capture.
 */
public final class Checkpointer {

    private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);

    /** A journal is replaced early once replaying it would take some seconds, and more than writing a snapshot. */
    private static final long LONG_JOURNAL = 128 << 20;

    private static final long LONG_JOURNAL_PER_FLOWFILE = 4096;

    private final Journal journal;
    private final SnapshotWriter snapshots;
    private final RecordedState recorded;
    private final Supplier<Unfinished> unfinished;
    private final Barrier barrier;
    private final SyncState state;

    @GuardedBy("this")
    private long published = -1;

    public Checkpointer(
            Journal journal,
            SnapshotWriter snapshots,
            RecordedState recorded,
            Supplier<Unfinished> unfinished,
            Barrier barrier,
            SyncState state) {
        this.journal = journal;
        this.snapshots = snapshots;
        this.recorded = recorded;
        this.unfinished = unfinished;
        this.barrier = barrier;
        this.state = state;
    }

    /** The background step. */
    public synchronized int step() throws IOException {
        if (!state.hasFailed() && journal.lastChange() > published) {
            checkpoint();
        }
        return 0;
    }

    public boolean isOverdue() {
        long length = journal.length();
        return length > LONG_JOURNAL
                && length > LONG_JOURNAL_PER_FLOWFILE * recorded.flowFiles().size();
    }

    /** Returns the number of FlowFiles in the snapshot. */
    public synchronized int checkpoint() throws IOException {
        Journal.Roll<RecordedState.Copy> roll = journal.roll(unfinished, recorded::copy);
        barrier.awaitDurable(roll.opening());
        journal.closeRetired();
        snapshots.write(roll.name(), roll.captured());
        published = roll.name();
        snapshots.journals().deleteAllBut(roll.name());
        int flowFiles = roll.captured().flowFiles().size();
        LOG.debug("Checkpointed {} FlowFiles at transaction {}", flowFiles, roll.name());
        return flowFiles;
    }
}
