package io.claimmanager.claim;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DrainContractTest extends ManagerContract {

    @Test
    void drainsDeliverOldestFirstUpToTheLimitFromAllContainers() {
        ResourceClaim first = destructable("x", "3");
        ResourceClaim second = destructable("y", "2");
        ResourceClaim third = destructable("x", "1");
        ResourceClaim fourth = destructable("y", "0");

        assertThat(drain(2)).containsExactly(first, second);
        assertThat(drainPatiently(1)).containsExactly(third);
        assertThat(drainPatiently(5)).containsExactly(fourth);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void aDrainOfNoElementsTakesNoneAndDoesNotWait(int max) {
        assertThat(drainPatiently(max)).isEmpty();
        ResourceClaim claim = destructable("a");

        assertThat(drain(max)).isEmpty();
        assertThat(drainPatiently(max)).isEmpty();
        assertThat(drain()).containsExactly(claim);
    }

    @Test
    void aTimedDrainReturnsAsSoonAsAClaimIsReady() throws Exception {
        ResourceClaim claim = marked("a");
        Blocked<List<ResourceClaim>> drainer = blockedIn(() -> drainPatiently(10));

        barrier.fire();

        assertThat(drainer.result().get()).containsExactly(claim);
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, 0, 30})
    void aTimedDrainGivesUpWhenItsTimeIsOver(long millis) {
        marked("a");
        List<ResourceClaim> drained = new ArrayList<>();
        long start = System.nanoTime();

        manager.drainDestructableClaims(drained, 10, millis, MILLISECONDS);

        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(millis));
        assertThat(drained).isEmpty();
    }

    @Test
    void aContainersDrainWaitsForItsOwnClaimsAndLeavesTheOthers() throws Exception {
        ResourceClaim before = destructable("other", "before");
        Blocked<List<ResourceClaim>> drainer = blockedIn(() -> drainPatiently("mine"));
        ResourceClaim during = destructable("other", "during");

        ResourceClaim mine = destructable("mine", "a");

        assertThat(drainer.result().get()).containsExactly(mine);
        assertThat(drain(1)).containsExactly(before);
        assertThat(drainPatiently("other")).containsExactly(during);
    }

    @Test
    void anInterruptEndsTheWaitAndKeepsTheFlag() throws Exception {
        Blocked<Boolean> drainer = blockedIn(() -> drainPatiently(10).isEmpty() && Thread.interrupted());

        drainer.thread().interrupt();

        assertThat(drainer.result().get()).isTrue();
    }

    @Test
    void anInterruptedThreadStillGetsWhatIsReady() {
        ResourceClaim claim = destructable("a");
        Thread.currentThread().interrupt();

        List<ResourceClaim> drained = drainPatiently(10);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(drained).containsExactly(claim);
    }

    @Test
    void stopWaitingEndsCurrentAndLaterWaitsButNotDelivery() throws Exception {
        Blocked<List<ResourceClaim>> all = blockedIn(() -> drainPatiently(10));
        Blocked<List<ResourceClaim>> one = blockedIn(() -> drainPatiently("default"));

        manager.stopWaiting();

        assertThat(all.result().get()).isEmpty();
        assertThat(one.result().get()).isEmpty();
        assertThat(drainPatiently("default")).isEmpty();
        ResourceClaim claim = destructable("a");
        assertThat(drainPatiently("default")).containsExactly(claim);
    }

    @Test
    void aClaimThatTheDestinationRefusesStaysQueued() {
        ResourceClaim taken = destructable("taken");
        ResourceClaim refused = destructable("refused");
        Queue<ResourceClaim> roomForOne = new ArrayBlockingQueue<>(1);

        assertThatIllegalStateException().isThrownBy(() -> manager.drainDestructableClaims(roomForOne, 2));

        assertThat(roomForOne).containsExactly(taken);
        assertThat(drain()).containsExactly(refused);
    }

    @Test
    void aBacklogOfTwiceNifisQueueBlocksNobody() {
        for (int i = 0; i < 100_000; i++) {
            destructable("c" + i);
        }

        assertThat(drain()).hasSize(100_000);
    }

    private List<ResourceClaim> drainPatiently(int max) {
        List<ResourceClaim> drained = new ArrayList<>();
        manager.drainDestructableClaims(drained, max, Long.MAX_VALUE, DAYS);
        return drained;
    }

    private List<ResourceClaim> drainPatiently(String container) {
        List<ResourceClaim> drained = new ArrayList<>();
        manager.drainDestructableClaims(container, drained, 10, 1, DAYS);
        return drained;
    }
}
