package io.claimmanager.monitor;

import io.claimmanager.status.NodeStatus;
import io.claimmanager.status.NodeStatus.BarrierStatus;
import io.claimmanager.status.NodeStatus.ContainerStatus;
import java.time.Duration;
import java.util.stream.Stream;

/** Shows a node, in values that any JMX client or JSON reader can take as they are. */
final class NodeBean extends DiskBean implements NodeMXBean {

    private final NodeStatus node;
    private final RecentAccounts recent;

    NodeBean(NodeStatus node, RecentAccounts recent) {
        this.node = node;
        this.recent = recent;
    }

    @Override
    Stream<ContainerStatus> containers() {
        return recent.containers().stream();
    }

    @Override
    public String getFlowFileDirectory() {
        return node.flowFileDirectory().toString();
    }

    @Override
    public String getHealth() {
        return node.health().name();
    }

    @Override
    public int getHealthCode() {
        return switch (node.health()) {
            case HEALTHY -> 0;
            case PAUSED -> 1;
            case DISK_FULL -> 2;
            case FAILED -> 3;
        };
    }

    @Override
    public String getFailure() {
        return node.failure().orElse("");
    }

    @Override
    public long getBarriers() {
        return node.barriers().barriers();
    }

    @Override
    public long getBarrierWaiters() {
        return node.barriers().waiters();
    }

    @Override
    public double getWaitersPerBarrier() {
        BarrierStatus status = node.barriers();
        return status.barriers() == 0 ? 0 : (double) status.waiters() / status.barriers();
    }

    @Override
    public double getBarrierTotalMillis() {
        return millis(node.barriers().total());
    }

    @Override
    public double getBarrierRecentMillis() {
        return millis(node.barriers().recent());
    }

    @Override
    public double getBarrierLongestMillis() {
        return millis(node.barriers().longest());
    }

    @Override
    public long getSegmentsAwaitingSync() {
        return node.reclaiming().awaitingSync();
    }

    @Override
    public long getSegmentsAwaitingDeletion() {
        return node.reclaiming().awaitingDeletion();
    }

    @Override
    public long getReclaimedBytes() {
        return node.reclaiming().bytesReclaimed();
    }

    @Override
    public long getFailedDeletes() {
        return node.reclaiming().failedDeletes();
    }

    @Override
    public void pauseReclaiming() {
        node.pauseReclaiming();
    }

    @Override
    public void resumeReclaiming() {
        node.resumeReclaiming();
    }

    private static double millis(Duration duration) {
        return duration.toNanos() / 1e6;
    }
}
