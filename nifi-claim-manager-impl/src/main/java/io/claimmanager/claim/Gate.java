package io.claimmanager.claim;

import io.claimmanager.api.SyncBarrier;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks for a barrier after each mark, and covers the mark when that barrier succeeds. It holds no lock.
 *
 * <p>A failure never asks for another barrier by itself, because a barrier may stay failed for good. It leaves a note,
 * on which the next {@link #retryIfFailed()} asks once.
 */
final class Gate {

    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

    private final Marks marks;
    private final SyncBarrier barrier;
    private final AtomicBoolean retryDue = new AtomicBoolean();
    private final AtomicBoolean failureLogged = new AtomicBoolean();

    Gate(Marks marks, SyncBarrier barrier) {
        this.marks = marks;
        this.barrier = barrier;
    }

    void markLater(ResourceClaim claim) {
        request(marks.mark(claim), barrier::next, () -> {});
    }

    void markAndWait(ResourceClaim claim) {
        CountDownLatch settled = new CountDownLatch(1);
        request(marks.mark(claim), barrier::now, settled::countDown);
        try {
            settled.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void retryIfFailed() {
        if (retryDue.compareAndSet(true, false)) {
            request(marks.lastAwaitedTicket(), barrier::next, () -> {});
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // settle() handles both outcomes
    private void request(long ticket, Supplier<CompletionStage<Void>> ask, Runnable afterwards) {
        if (ticket == Marks.NO_TICKET) {
            afterwards.run();
            return;
        }
        outcomeOf(ask).whenComplete((nothing, failure) -> {
            try {
                settle(ticket, failure);
            } finally {
                afterwards.run();
            }
        });
    }

    private static CompletionStage<Void> outcomeOf(Supplier<CompletionStage<Void>> ask) {
        try {
            return ask.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedStage(e);
        }
    }

    private void settle(long ticket, @Nullable Throwable failure) {
        if (failure == null) {
            failureLogged.set(false);
            marks.cover(ticket);
            return;
        }
        retryDue.set(true);
        if (!failureLogged.getAndSet(true)) {
            LOG.warn("A sync barrier failed, so released content is kept until a later one succeeds", failure);
        }
    }
}
