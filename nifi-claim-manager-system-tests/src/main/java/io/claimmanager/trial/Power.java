package io.claimmanager.trial;

import io.claimmanager.harness.LoopDisk;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import java.util.List;

/**
 * The power supply of the disks under a node's two repositories. The flow, provenance and deliveries are elsewhere, and
 * outlive a cut.
 */
public final class Power {
    private final List<LoopDisk> disks;

    /** Puts the FlowFile repository on the first disk and the content repository on the last. */
    public Power(NiFiHome home, LoopDisk... disks) {
        this.disks = List.of(disks);
        home.set(NiFiHome.FLOWFILE_DIRECTORY, this.disks.getFirst().path().resolve("flowfile_repository"));
        home.set(NiFiHome.CONTENT_DIRECTORY, this.disks.getLast().path().resolve("content_repository"));
    }

    /**
     * Stops the node and its disks dead, and mounts the disks again. The node stops first because ext4 can report
     * success for a sync that its shutdown cuts short, and in a real cut no program lives to hear that.
     */
    public void cut(NiFiNode node) {
        node.freeze();
        disks.forEach(LoopDisk::cut);
        node.kill();
        disks.forEach(LoopDisk::remount);
    }
}
