package io.claimmanager.sync;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs a batch of syncs side by side, so that it takes about as long as its slowest. */
public final class ParallelSyncs implements Closeable {

    private static final int MOST_AT_ONCE = 16;

    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("Claim Manager Sync-", 1).daemon().factory());

    /** Returns when every sync has succeeded, or throws when none is running any more. Ignores interrupts. */
    public void run(List<SyncState.Sync> syncs) throws IOException {
        AtomicInteger next = new AtomicInteger();
        if (syncs.size() <= 1) {
            work(syncs, next);
            return;
        }
        List<CompletableFuture<Void>> lanes = new ArrayList<>();
        for (int lane = Math.min(syncs.size(), MOST_AT_ONCE); lane > 0; lane--) {
            Runnable work = () -> {
                try {
                    work(syncs, next);
                } catch (IOException e) {
                    throw new CompletionException(e);
                }
            };
            lanes.add(CompletableFuture.runAsync(work, lane == 1 ? Runnable::run : threads));
        }
        try {
            CompletableFuture.allOf(lanes.toArray(CompletableFuture[]::new)).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private static void work(List<SyncState.Sync> syncs, AtomicInteger next) throws IOException {
        for (int index = next.getAndIncrement(); index < syncs.size(); index = next.getAndIncrement()) {
            syncs.get(index).run();
        }
    }
}
