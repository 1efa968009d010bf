package io.claimmanager.sync;

import io.claimmanager.api.SyncBarrier;
import io.claimmanager.status.NodeStatus.BarrierStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Group commit for the journal and the content that it names.
 *
 * <p>A round draws a boundary, then syncs the dirty segments and the journal in any order: the journal carries the
 * content's checksums, so recovery notices if it got ahead. That makes transactions durable. Every later transaction
 * records how far that has come, so the round after it settles them (see {@link SyncState}). {@link Rounds} decides
 * which waiter runs each round, and when.
 */
public final class Barrier implements SyncBarrier {

    /** How often {@link #step()} should run, so that a change is safe well within a second. */
    public static final Duration INTERVAL = Duration.ofMillis(400);

    private final SyncedLog log;
    private final SyncState state;
    private final ParallelSyncs syncs;
    private final AtomicReference<CompletableFuture<Void>> requested = new AtomicReference<>(new CompletableFuture<>());
    private final Rounds rounds;

    public Barrier(SyncedLog log, SyncState state, ParallelSyncs syncs) {
        this.log = log;
        this.state = state;
        this.syncs = syncs;
        this.rounds = new Rounds(state, this::round);
    }

    /** Waits until a transaction would survive a power cut. An interrupt neither ends the wait nor is lost. */
    public void awaitDurable(long transaction) throws IOException {
        if (state.durable() < transaction) {
            rounds.await(transaction);
        }
        state.requireSound();
    }

    /**
     * Waits until a transaction is durable and, if the journal has room to record that, settled. It throws only if the
     * node has failed, because its caller cannot take the transaction back.
     */
    public void awaitSettledIfRoom(long transaction) throws IOException {
        awaitDurable(transaction);
        try {
            awaitSettled(transaction);
        } catch (IOException full) {
            state.requireSound();
        }
    }

    private void awaitSettled(long transaction) throws IOException {
        awaitDurable(transaction);
        if (state.settled() < transaction) {
            awaitDurable(log.watermarkFor(transaction));
        }
    }

    /** Settles every change so far. With none, it touches no file. */
    public void settle() throws IOException {
        CompletableFuture<Void> covered = requested.getAndSet(new CompletableFuture<>());
        try {
            awaitSettled(log.lastChange());
        } catch (IOException | RuntimeException | Error e) {
            covered.completeExceptionally(e);
            throw e;
        }
        covered.complete(null);
    }

    /** The background step. */
    public int step() throws IOException {
        if (!state.hasFailed()) {
            settle();
        }
        return 0;
    }

    @Override
    public CompletionStage<Void> next() {
        return Objects.requireNonNull(requested.get());
    }

    @Override
    public CompletionStage<Void> now() {
        CompletionStage<Void> stage = next();
        try {
            settle();
            return stage;
        } catch (IOException e) {
            return CompletableFuture.failedStage(e);
        }
    }

    public BarrierStatus status() {
        return rounds.status();
    }

    /** Ends with the boundary durable, or the node failed. */
    private void round() {
        try {
            SyncedLog.Unsynced work = log.capture();
            syncs.run(work.syncs());
            state.requireSound();
            state.advance(work.last(), work.watermark());
        } catch (IOException | RuntimeException | Error e) {
            state.fail("A barrier", e); // the boundary has been taken, so no later round would sync these files
        }
    }
}
