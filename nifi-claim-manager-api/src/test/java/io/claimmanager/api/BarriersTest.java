package io.claimmanager.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

class BarriersTest {

    private final ManualBarrier barrier = new ManualBarrier();

    @Test
    void theImmediateBarrierHasAlwaysSucceeded() {
        assertThat(new ImmediateBarrier().next()).isCompleted();
        assertThat(new ImmediateBarrier().now()).isCompleted();
    }

    @Test
    void requestsWaitUntilTheBarrierIsFiredAndShareIt() {
        CompletableFuture<Void> first = request();
        CompletableFuture<Void> second = barrier.now().toCompletableFuture();
        assertThat(first).isNotDone();
        assertThat(barrier.pendingRequests()).isEqualTo(2);

        barrier.fire();

        assertThat(first).isCompleted();
        assertThat(second).isCompleted();
        assertThat(barrier.pendingRequests()).isZero();
    }

    @Test
    void aRequestMadeDuringABarrierWaitsForTheOneAfter() {
        ManualBarrier.InFlight running = barrier.begin();
        CompletableFuture<Void> late = request();

        running.succeed();
        assertThat(late).isNotDone();

        barrier.fire();
        assertThat(late).isCompleted();
    }

    @Test
    void aFailureReachesOnlyTheRequestsThatItCovers() {
        IOException cause = new IOException("sync failed");
        CompletableFuture<Void> failed = request();
        barrier.fail(cause);
        CompletableFuture<Void> later = request();
        barrier.fire();

        assertThat(failed)
                .failsWithin(Duration.ZERO)
                .withThrowableOfType(ExecutionException.class)
                .withCause(cause);
        assertThat(later).isCompleted();
    }

    @Test
    void oneRequesterCannotEndTheBarrierForAnother() {
        CompletableFuture<Void> other = request();
        request().complete(null);
        assertThat(other).isNotDone();
    }

    private CompletableFuture<Void> request() {
        return barrier.next().toCompletableFuture();
    }
}
