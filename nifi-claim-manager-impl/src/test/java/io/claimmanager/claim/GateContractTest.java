package io.claimmanager.claim;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.api.ClaimStatistics;
import io.claimmanager.api.ImmediateBarrier;
import io.claimmanager.api.ManualBarrier;
import io.claimmanager.api.SyncBarrier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GateContractTest extends ManagerContract {

    private static final IOException FAILURE = new IOException("sync failed");

    @Test
    void nothingDrainsUntilTheBarrierFires() {
        ResourceClaim claim = marked("a");
        assertThat(manager.isAwaitingSync(claim)).isTrue();
        assertThat(manager.isDestructable(claim)).isFalse();
        assertThat(drain()).isEmpty();
        assertThat(manager.statistics()).isEqualTo(new ClaimStatistics(1, 0, 0, 0, 0));

        barrier.fire();
        assertThat(manager.isAwaitingSync(claim)).isFalse();
        assertThat(manager.isDestructable(claim)).isTrue();
        assertThat(manager.statistics()).isEqualTo(new ClaimStatistics(0, 0, 1, 0, 0));

        assertThat(drain()).containsExactly(claim);
        assertThat(manager.isDestructable(claim)).isFalse();
        assertThat(manager.statistics()).isEqualTo(new ClaimStatistics(0, 0, 0, 1, 0));
    }

    @Test
    void aBarrierThatBeganBeforeTheMarkDoesNotCoverIt() {
        ResourceClaim early = marked("early");
        ManualBarrier.InFlight running = barrier.begin();
        ResourceClaim late = marked("late");

        running.succeed();
        assertThat(drain()).containsExactly(early);

        barrier.fire();
        assertThat(drain()).containsExactly(late);
    }

    @Test
    void waitingCallersShareOneBarrierAndReturnWithTheirClaimsReady() throws Exception {
        List<Blocked<Boolean>> callers = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            ResourceClaim claim = frozen("c" + i);
            callers.add(blockedIn(() -> {
                manager.markDestructable(claim);
                return manager.isDestructable(claim);
            }));
        }

        barrier.fire();

        for (Blocked<Boolean> caller : callers) {
            assertThat(caller.result().get()).isTrue();
        }
    }

    @Test
    void onlyTheWaitingFormHurriesTheBarrier() {
        manager = form.create(new SyncBarrier() {
            @Override
            public CompletionStage<Void> next() {
                return barrier.next();
            }

            @Override
            public CompletionStage<Void> now() {
                return new ImmediateBarrier().now();
            }
        });
        ResourceClaim unhurried = marked("unhurried");
        assertThat(drain()).isEmpty();

        manager.markDestructable(frozen("hurried"));

        assertThat(drain()).containsExactly(unhurried, frozen("hurried"));
    }

    @Test
    void aWaitingCallerHoldsNoLockOnItsClaim() throws Exception {
        ResourceClaim claim = frozen("a");
        Blocked<Boolean> caller = blockedInMark(claim);

        assertThat(manager.incrementClaimantCount(claim)).isEqualTo(1);
        barrier.fire();

        caller.result().get();
        assertThat(drain()).isEmpty();
    }

    @Test
    void anInterruptedCallerKeepsItsFlagAndTheClaimStaysGated() throws Exception {
        ResourceClaim claim = frozen("a");
        Blocked<Boolean> caller = blockedInMark(claim);

        caller.thread().interrupt();

        assertThat(caller.result().get()).as("interrupt flag").isTrue();
        assertGatedUntilTheNextBarrier(claim);
    }

    @Test
    void aFailedBarrierWakesTheCallerAndTheClaimStaysGated() throws Exception {
        ResourceClaim claim = frozen("a");
        Blocked<Boolean> caller = blockedInMark(claim);

        barrier.fail(FAILURE);

        assertThat(caller.result().get()).as("interrupt flag").isFalse();
        assertGatedUntilTheNextBarrier(claim);
    }

    @Test
    void aBarrierThatThrowsCountsAsFailed() {
        AtomicInteger calls = new AtomicInteger();
        manager = form.create(() -> {
            if (calls.getAndIncrement() == 0) {
                throw new IllegalStateException("closed");
            }
            return barrier.next();
        });
        ResourceClaim claim = frozen("a");

        manager.markDestructable(claim);

        assertGatedUntilTheNextBarrier(claim);
    }

    @Test
    void theBarrierOfALaterMarkCoversClaimsWhoseOwnFailed() {
        ResourceClaim stranded = marked("stranded");
        barrier.fail(FAILURE);

        ResourceClaim later = destructable("later");

        assertThat(drain()).containsExactly(stranded, later);
    }

    @Test
    void aBarrierThatStaysFailedIsAskedOncePerMarkAndDrain() {
        AtomicInteger calls = new AtomicInteger();
        manager = form.create(() -> {
            calls.incrementAndGet();
            return CompletableFuture.failedStage(FAILURE);
        });
        for (int i = 0; i < 100; i++) {
            marked("c" + i);
        }

        assertThat(drain()).isEmpty();
        assertThat(drain()).isEmpty();

        assertThat(calls).hasValue(102);
        assertThat(manager.statistics().awaitingSync()).isEqualTo(100);
    }

    @Test
    void aClaimWithAClaimantIsNotMarked() {
        ResourceClaim claim = frozen("a");
        manager.incrementClaimantCount(claim);

        manager.markDestructable(claim);

        assertThat(barrier.pendingRequests()).isZero();
        assertThat(manager.statistics().awaitingSync()).isZero();
    }

    @Test
    void aClaimMarkedTwiceIsDeliveredOnce() {
        marked("a");
        destructable("a");
        destructable("a");

        assertThat(drain()).containsExactly(frozen("a"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void claimingAgainWithdrawsTheMarkWhateverTheHint(boolean newClaim) {
        ResourceClaim queued = destructable("queued");
        ResourceClaim gated = marked("gated");

        manager.incrementClaimantCount(queued, newClaim);
        manager.incrementClaimantCount(gated, newClaim);
        assertThat(manager.statistics()).isEqualTo(new ClaimStatistics(0, 0, 0, 0, 0));

        manager.decrementClaimantCount(queued);
        manager.decrementClaimantCount(gated);
        barrier.fire();
        assertThat(drain()).isEmpty();
    }

    @Test
    void aClaimMarkedAfterBeingClaimedAgainNeedsANewBarrier() {
        ResourceClaim claim = marked("a");
        ManualBarrier.InFlight first = barrier.begin();
        manager.incrementClaimantCount(claim);
        manager.decrementClaimantCount(claim);
        manager.markDestructableLater(claim);

        first.succeed();

        assertGatedUntilTheNextBarrier(claim);
    }

    @Test
    void aWritableClaimIsDeliveredOnlyOnceItIsFrozen() {
        ResourceClaim claim = writable("a");
        manager.markDestructableLater(claim);
        barrier.fire();
        assertThat(drain()).isEmpty();
        assertThat(manager.statistics().awaitingFreeze()).isEqualTo(1);

        manager.freeze(claim);

        assertThat(drain()).containsExactly(claim);
    }

    @Test
    void freezingDoesNotStandInForTheBarrier() {
        ResourceClaim claim = writable("a");
        manager.markDestructableLater(claim);

        manager.freeze(claim);

        assertGatedUntilTheNextBarrier(claim);
    }

    @Test
    void aFrozenCopyDoesNotReleaseAClaimThatIsStillBeingWritten() {
        ResourceClaim claim = writable("a");
        manager.incrementClaimantCount(claim);
        manager.decrementClaimantCount(claim);

        destructable("a");
        assertThat(drain()).isEmpty();

        manager.freeze(claim);
        assertThat(drain()).containsExactly(claim);
    }

    private Blocked<Boolean> blockedInMark(ResourceClaim claim) {
        return blockedIn(() -> {
            manager.markDestructable(claim);
            return Thread.interrupted();
        });
    }

    private void assertGatedUntilTheNextBarrier(ResourceClaim claim) {
        assertThat(manager.isAwaitingSync(claim)).isTrue();
        assertThat(drain()).isEmpty();
        barrier.fire();
        assertThat(drain()).containsExactly(claim);
    }
}
