package io.claimmanager.monitor;

import io.claimmanager.status.Accounts;
import io.claimmanager.status.Alerts;
import io.claimmanager.status.NodeStatus;
import io.claimmanager.status.NodeStatus.BarrierStatus;
import io.claimmanager.status.NodeStatus.ContainerStatus;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.nifi.util.FormatUtils;

/**
 * One run of the reporting task: what it found, and the words for it.
 *
 * @param holders the connections that hold disk, largest first
 */
record Inspection(Thresholds limits, List<ContainerStatus> containers, List<Holder> holders, Alerts alerts) {

    /** Says where the disk went. */
    String summary() {
        return containers.stream().map(Inspection::describe).collect(Collectors.joining("\n")) + "\n" + topHolders();
    }

    void checkHealth(NodeStatus node) {
        switch (node.health()) {
            case HEALTHY -> {}
            case PAUSED ->
                alerts.warn(
                        "paused",
                        "Reclaiming was paused through JMX, so nothing leaves the disk and it will fill. Call"
                                + " resumeReclaiming on the MBean io.claimmanager:type=Node, or restart NiFi.");
            case DISK_FULL ->
                alerts.error(
                        "full",
                        "Free space is below the reserve, so new data is refused. Drain or empty the largest queues,"
                                + " resume reclaiming if it is paused, or add space; no restart is needed. "
                                + topHolders());
            case FAILED -> alerts.error("failed", node.failure().orElse("A sync failed. Restart NiFi."));
        }
    }

    void checkDisk() {
        for (ContainerStatus container : containers) {
            checkVolume(container);
            checkDeadContent(container.name(), container.accounts());
        }
        List<Holder> large = holders.stream()
                .filter(holder -> holder.bytes() >= limits.connectionBytes())
                .toList();
        if (!large.isEmpty()) {
            alerts.warn(
                    "connections",
                    ("These connections each hold %s or more, which stays on disk until they drain. Check that their"
                                    + " destinations run and keep up, or lower their back pressure thresholds.%s")
                            .formatted(
                                    size(limits.connectionBytes()), Holder.describe(large, limits.connectionsNamed())));
        }
    }

    /** Judges only the barriers between two readings, so that a slow spell is not reported after it has ended. */
    void checkBarriers(BarrierStatus before, BarrierStatus now) {
        long count = now.barriers() - before.barriers();
        if (count <= 0) {
            return;
        }
        Duration mean = now.total().minus(before.total()).dividedBy(count);
        if (mean.compareTo(limits.barrier()) >= 0) {
            alerts.warn(
                    "barrier",
                    ("Syncing the repositories to disk takes %d ms on average, which slows every commit that brings"
                                    + " data in. Look for other load on their disks, or move them to faster ones.")
                            .formatted(mean.toMillis()));
        }
    }

    private void checkVolume(ContainerStatus container) {
        Accounts accounts = container.accounts();
        long used = container.capacity() - container.usable() - accounts.archived();
        long percent = container.capacity() <= 0 ? 0 : used * 100 / container.capacity();
        if (percent < limits.volumePercent()) {
            return;
        }
        long content = accounts.total() - accounts.archived() - accounts.foreign();
        long others = Math.max(0, used - content);
        String cure = others > content
                ? "Find out what else uses the volume, or add space."
                : "Drain or empty the largest queues, or add space. " + topHolders();
        alerts.warn(
                "volume " + container.name(),
                ("The volume of content container '%s' is %d%% full, not counting its archive: content takes %s, and"
                                + " other files take %s. New data is refused once less than %s is free. %s")
                        .formatted(
                                container.name(),
                                percent,
                                size(content),
                                size(others),
                                size(container.reserve()),
                                cure));
    }

    private void checkDeadContent(String container, Accounts accounts) {
        if (accounts.awaitingDeletion() >= limits.deadBytes()) {
            alerts.warn(
                    "backlog " + container,
                    ("Container '%s' is not deleting as fast as content is dropped, so %s stays on disk. Look in the"
                                    + " log for failed deletes or a pause; if there are none, raise"
                                    + " nifi.claim.manager.reclaimers.per.container.")
                            .formatted(container, size(accounts.awaitingDeletion())));
        }
        if (accounts.pinnedDead() >= limits.deadBytes()) {
            alerts.warn(
                    "pinned " + container,
                    ("In container '%s', %s of dropped content shares files with queued FlowFiles, and stays on disk"
                                    + " with them. Drain the oldest queues, or use a file system that can punch"
                                    + " holes, such as ext4 or XFS.")
                            .formatted(container, size(accounts.pinnedDead())));
        }
    }

    private String topHolders() {
        return "Connections holding the most:" + Holder.describe(holders, limits.connectionsNamed());
    }

    private static String describe(ContainerStatus container) {
        Accounts accounts = container.accounts();
        return ("Container '%s': %s live, %s pinned dead, %s awaiting sync, %s awaiting deletion, %s archived,"
                        + " %s foreign; %s free.")
                .formatted(
                        container.name(),
                        size(accounts.live()),
                        size(accounts.pinnedDead()),
                        size(accounts.awaitingSync()),
                        size(accounts.awaitingDeletion()),
                        size(accounts.archived()),
                        size(accounts.foreign()),
                        size(container.usable()));
    }

    private static String size(long bytes) {
        return FormatUtils.formatDataSize((double) bytes);
    }
}
