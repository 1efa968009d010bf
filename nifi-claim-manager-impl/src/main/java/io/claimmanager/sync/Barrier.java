package io.claimmanager.sync;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.api.SyncBarrier;
import io.claimmanager.status.NodeStatus.BarrierStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Group commit for the journal and the content that it names.
 *
 * <p>A round draws a boundary, then syncs the dirty segments and the journal in any order: the journal carries the
 * content's checksums, so recovery notices if it got ahead. One round runs at a time, on the thread of whichever
 * waiter finds none running; those who arrive meanwhile share the next. That makes transactions durable. Every later
 * transaction records how far that has come, so the round after it settles them (see {@link SyncState}).
 *
 * <p>The monitor guards whose turn it is and the figures, and is never held during I/O.
 */
public final class Barrier implements SyncBarrier {

    /** How often {@link #step()} should run, so that a change is safe well within a second. */
    public static final Duration INTERVAL = Duration.ofMillis(400);

    private final SyncedLog log;
    private final SyncState state;
    private final ParallelSyncs syncs;
    private final AtomicReference<CompletableFuture<Void>> requested = new AtomicReference<>(new CompletableFuture<>());

    @GuardedBy("this")
    private @Nullable CompletableFuture<Boolean> running;

    @GuardedBy("this")
    private long rounds;

    @GuardedBy("this")
    private long waiters;

    @GuardedBy("this")
    private long totalNanos;

    @GuardedBy("this")
    private long recentNanos;

    @GuardedBy("this")
    private long longestNanos;

    public Barrier(SyncedLog log, SyncState state, ParallelSyncs syncs) {
        this.log = log;
        this.state = state;
        this.syncs = syncs;
    }

    /** Waits until a transaction would survive a power cut. An interrupt neither ends the wait nor is lost. */
    public void awaitDurable(long transaction) throws IOException {
        boolean counted = false;
        while (state.durable() < transaction) {
            state.requireSound();
            CompletableFuture<Boolean> round;
            boolean leading;
            synchronized (this) {
                waiters += counted ? 0 : 1;
                counted = true;
                if (state.durable() >= transaction) {
                    break;
                }
                leading = running == null;
                if (running == null) {
                    running = new CompletableFuture<>();
                }
                round = running;
            }
            if (leading) {
                lead(round);
            } else {
                round.join();
            }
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

    public synchronized BarrierStatus status() {
        return new BarrierStatus(
                rounds,
                waiters,
                Duration.ofNanos(totalNanos),
                Duration.ofNanos(recentNanos),
                Duration.ofNanos(longestNanos));
    }

    private void lead(CompletableFuture<Boolean> round) throws IOException {
        long start = System.nanoTime();
        try {
            state.requireSound();
            SyncedLog.Unsynced work = log.capture();
            syncs.run(work.syncs());
            state.requireSound();
            state.advance(work.last(), work.watermark());
        } catch (IOException | RuntimeException | Error e) {
            // The boundary has been taken, so no later round would sync these files.
            throw state.hasFailed() && e instanceof IOException known ? known : state.fail("A barrier", e);
        } finally {
            ended(System.nanoTime() - start);
            round.complete(true);
        }
    }

    private synchronized void ended(long nanos) {
        running = null;
        recentNanos += rounds == 0 ? nanos : (nanos - recentNanos) / 16;
        rounds++;
        totalNanos += nanos;
        longestNanos = Math.max(longestNanos, nanos);
    }
}
