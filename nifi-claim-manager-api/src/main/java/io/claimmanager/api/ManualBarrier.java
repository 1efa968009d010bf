package io.claimmanager.api;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * A barrier that runs only when told to, for tests and for embedders that sync on a schedule of their own.
 *
 * <p>Requests gather until a barrier {@linkplain #begin() begins}, and share its outcome. Later requests gather for
 * the one after. Any thread may call any method. What depends on a barrier runs on the thread that ends it.
 */
public final class ManualBarrier implements SyncBarrier {

    @GuardedBy("this")
    private CompletableFuture<Void> gathering = new CompletableFuture<>();

    @GuardedBy("this")
    private int requests;

    @Override
    public synchronized CompletionStage<Void> next() {
        requests++;
        return gathering.minimalCompletionStage();
    }

    /** Returns how many requests wait for a barrier to begin. */
    public synchronized int pendingRequests() {
        return requests;
    }

    /** Begins a barrier that covers the requests made so far. Call it before the sync, and end it after. */
    public synchronized InFlight begin() {
        InFlight begun = new InFlight(gathering);
        gathering = new CompletableFuture<>();
        requests = 0;
        return begun;
    }

    /** Runs a whole barrier that succeeds. */
    public void fire() {
        begin().succeed();
    }

    /** Runs a whole barrier that fails. A later one can still succeed. */
    public void fail(Throwable cause) {
        begin().fail(cause);
    }

    /** A barrier that has begun. The first outcome given to it stands. */
    public static final class InFlight {
        private final CompletableFuture<Void> outcome;

        private InFlight(CompletableFuture<Void> outcome) {
            this.outcome = outcome;
        }

        /** Reports that everything recorded before the barrier began is durable. */
        public void succeed() {
            outcome.complete(null);
        }

        /** Reports that the sync failed. */
        public void fail(Throwable cause) {
            outcome.completeExceptionally(cause);
        }
    }
}
