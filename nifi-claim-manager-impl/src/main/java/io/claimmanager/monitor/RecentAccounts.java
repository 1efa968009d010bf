package io.claimmanager.monitor;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.status.NodeStatus;
import io.claimmanager.status.NodeStatus.ContainerStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * Keeps a node's accounts for a moment. Taking them walks every FlowFile in memory, and a JMX client asks for each
 * attribute separately. A slow walk is kept for longer, so that no client can make the node spend much time walking.
 */
final class RecentAccounts {

    private static final Duration SHORTEST_LIFE = Duration.ofSeconds(1);
    private static final int REST_PER_WALK = 20;

    private final NodeStatus node;
    private final InstantSource clock;

    @GuardedBy("this")
    private List<ContainerStatus> containers = List.of();

    @GuardedBy("this")
    private Instant takenAt = Instant.MIN;

    @GuardedBy("this")
    private Instant staleAt = Instant.MIN;

    RecentAccounts(NodeStatus node, InstantSource clock) {
        this.node = node;
        this.clock = clock;
    }

    synchronized List<ContainerStatus> containers() {
        Instant now = clock.instant();
        boolean clockSteppedBack = now.isBefore(takenAt);
        if (clockSteppedBack || !now.isBefore(staleAt)) {
            containers = node.containers();
            takenAt = clock.instant();
            Duration rest = Duration.between(now, takenAt).multipliedBy(REST_PER_WALK);
            staleAt = takenAt.plus(rest.compareTo(SHORTEST_LIFE) > 0 ? rest : SHORTEST_LIFE);
        }
        return containers;
    }
}
