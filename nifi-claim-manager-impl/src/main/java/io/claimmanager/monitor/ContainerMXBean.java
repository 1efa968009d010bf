package io.claimmanager.monitor;

/** One container in JMX, as {@code io.claimmanager:type=Container,node=1,name="default"}. */
public interface ContainerMXBean extends DiskFigures {

    long getVolumeCapacityBytes();

    long getVolumeUsableBytes();

    long getReserveBytes();
}
