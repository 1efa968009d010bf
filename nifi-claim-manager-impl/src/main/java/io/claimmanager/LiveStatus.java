package io.claimmanager;

import io.claimmanager.flowfile.References;
import io.claimmanager.reclaim.ReclaimContext;
import io.claimmanager.reclaim.Reclaiming;
import io.claimmanager.status.NodeStatus;
import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.SyncState;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers a running node's figures from its parts. */
record LiveStatus(ReclaimContext context, SyncState state, Barrier barrier, Reclaiming parts, References references)
        implements NodeStatus {

    @Override
    public Path flowFileDirectory() {
        return context.settings().flowFileDirectory();
    }

    @Override
    public Set<String> containerNames() {
        return context.settings().containers().keySet();
    }

    @Override
    public Health health() {
        if (state.hasFailed()) {
            return Health.FAILED;
        }
        if (parts.reserve().isShort()) {
            return Health.DISK_FULL;
        }
        return context.rule().isPaused() ? Health.PAUSED : Health.HEALTHY;
    }

    @Override
    public Optional<String> failure() {
        return state.failure();
    }

    @Override
    public List<ContainerStatus> containers() {
        return parts.report();
    }

    @Override
    public Map<String, Holding> holdings() {
        return references.holdings();
    }

    @Override
    public BarrierStatus barriers() {
        return barrier.status();
    }

    @Override
    public ReclaimStatus reclaiming() {
        var queues = context.manager().statistics();
        return new ReclaimStatus(
                queues.awaitingSync(),
                queues.destructable(),
                context.tally().bytesReclaimed(),
                context.tally().failures());
    }

    @Override
    public void pauseReclaiming() {
        context.rule().setPaused(true);
    }

    @Override
    public void resumeReclaiming() {
        context.rule().setPaused(false);
        parts.reconcileSoon();
    }
}
