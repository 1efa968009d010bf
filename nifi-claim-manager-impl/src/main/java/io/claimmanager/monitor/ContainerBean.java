package io.claimmanager.monitor;

import io.claimmanager.status.NodeStatus.ContainerStatus;
import java.util.stream.Stream;

/** Shows one container. */
final class ContainerBean extends DiskBean implements ContainerMXBean {

    private final String name;
    private final RecentAccounts recent;

    ContainerBean(String name, RecentAccounts recent) {
        this.name = name;
        this.recent = recent;
    }

    @Override
    Stream<ContainerStatus> containers() {
        return recent.containers().stream().filter(container -> container.name().equals(name));
    }

    @Override
    public long getVolumeCapacityBytes() {
        return largest(ContainerStatus::capacity);
    }

    @Override
    public long getVolumeUsableBytes() {
        return largest(ContainerStatus::usable);
    }

    @Override
    public long getReserveBytes() {
        return largest(ContainerStatus::reserve);
    }
}
