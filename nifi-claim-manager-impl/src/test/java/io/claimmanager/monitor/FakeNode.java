package io.claimmanager.monitor;

import io.claimmanager.status.Accounts;
import io.claimmanager.status.NodeStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A node whose figures a test sets. It starts healthy and empty. */
final class FakeNode implements NodeStatus {

    static final long GB = 1L << 30;

    final Map<String, Holding> holdings = new HashMap<>();
    Health health = Health.HEALTHY;
    Optional<String> failure = Optional.empty();
    List<ContainerStatus> containers = List.of(container("default", Accounts.NONE, 100 * GB));
    BarrierStatus barriers = new BarrierStatus(0, 0, Duration.ZERO, Duration.ZERO, Duration.ZERO);
    ReclaimStatus reclaiming = new ReclaimStatus(0, 0, 0, 0);
    Runnable duringWalk = () -> {};

    /** Returns a container on a volume of 100 GB, with a reserve of 1 GB. */
    static ContainerStatus container(String name, Accounts accounts, long usable) {
        return new ContainerStatus(name, accounts, 100 * GB, usable, GB, Duration.ZERO);
    }

    @Override
    public Path flowFileDirectory() {
        return Path.of("flowfile_repository");
    }

    @Override
    public Health health() {
        return health;
    }

    @Override
    public Optional<String> failure() {
        return failure;
    }

    @Override
    public Set<String> containerNames() {
        return containers.stream().map(ContainerStatus::name).collect(Collectors.toSet());
    }

    @Override
    public List<ContainerStatus> containers() {
        duringWalk.run();
        return containers;
    }

    @Override
    public Map<String, Holding> holdings() {
        return holdings;
    }

    @Override
    public BarrierStatus barriers() {
        return barriers;
    }

    @Override
    public ReclaimStatus reclaiming() {
        return reclaiming;
    }

    @Override
    public void pauseReclaiming() {
        health = Health.PAUSED;
    }

    @Override
    public void resumeReclaiming() {
        health = Health.HEALTHY;
    }
}
