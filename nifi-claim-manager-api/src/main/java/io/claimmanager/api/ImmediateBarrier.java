package io.claimmanager.api;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A barrier that succeeds at once, for records that are held in memory or were synced as they were written. */
public final class ImmediateBarrier implements SyncBarrier {

    private static final CompletionStage<Void> DONE = CompletableFuture.completedStage(null);

    @Override
    public CompletionStage<Void> next() {
        return DONE;
    }
}
