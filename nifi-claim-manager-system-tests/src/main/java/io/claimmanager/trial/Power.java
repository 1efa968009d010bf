package io.claimmanager.trial;

import io.claimmanager.harness.LoopDisk;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Wait;
import java.time.Duration;
import java.util.List;

/**
 * The power supply of the disks under a node's two repositories. The flow, provenance and deliveries are elsewhere, and
 * outlive a cut.
 */
public final class Power {
    private static final Duration AFTERLIFE = Duration.ofMillis(300);

    private final List<LoopDisk> disks;

    /** Puts the FlowFile repository on the first disk and the content repository on the last. */
    public Power(NiFiHome home, LoopDisk... disks) {
        this.disks = List.of(disks);
        home.set(NiFiHome.FLOWFILE_DIRECTORY, this.disks.getFirst().path().resolve("flowfile_repository"));
        home.set(NiFiHome.CONTENT_DIRECTORY, this.disks.getLast().path().resolve("content_repository"));
    }

    /**
     * Stops the disks dead, kills the node and mounts the disks again. The node outlives its disks by a moment, so that
     * anything it wrongly acknowledges then counts against it.
     */
    public void cut(NiFiNode node) {
        disks.forEach(LoopDisk::cut);
        Wait.sleep(AFTERLIFE);
        node.kill();
        disks.forEach(LoopDisk::remount);
    }
}
