package io.claimmanager.claim;

import static org.awaitility.Awaitility.await;

import io.claimmanager.api.ClaimManager;
import io.claimmanager.api.ManualBarrier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The fixture of the contract suite. Each subclass runs once on each form of the manager. */
@ParameterizedClass
@EnumSource(ManagerForm.class)
@Timeout(60)
abstract class ManagerContract {

    final ManualBarrier barrier = new ManualBarrier();

    @Parameter
    ManagerForm form;

    ClaimManager manager;

    @BeforeEach
    void createManager() {
        manager = form.create(barrier);
    }

    ResourceClaim writable(String id) {
        return manager.newResourceClaim("default", "1", id, false);
    }

    ResourceClaim frozen(String id) {
        return frozen("default", id);
    }

    ResourceClaim frozen(String container, String id) {
        return manager.newResourceClaim(container, "1", id, false, false);
    }

    ResourceClaim marked(String id) {
        ResourceClaim claim = frozen(id);
        manager.markDestructableLater(claim);
        return claim;
    }

    ResourceClaim destructable(String id) {
        return destructable("default", id);
    }

    ResourceClaim destructable(String container, String id) {
        ResourceClaim claim = frozen(container, id);
        manager.markDestructableLater(claim);
        barrier.fire();
        return claim;
    }

    List<ResourceClaim> drain() {
        return drain(Integer.MAX_VALUE);
    }

    List<ResourceClaim> drain(int max) {
        List<ResourceClaim> drained = new ArrayList<>();
        manager.drainDestructableClaims(drained, max);
        return drained;
    }

    /** Starts the call on its own thread, and returns once that thread waits. */
    static <T> Blocked<T> blockedIn(Callable<T> call) {
        FutureTask<T> result = new FutureTask<>(call);
        Thread thread = Thread.ofPlatform().daemon().start(result);
        await().pollInterval(Duration.ofMillis(2))
                .until(thread::getState, EnumSet.of(Thread.State.WAITING, Thread.State.TIMED_WAITING)::contains);
        return new Blocked<>(thread, result);
    }

    record Blocked<T>(Thread thread, Future<T> result) {}
}
