package io.claimmanager.crash;

import io.claimmanager.testkit.HostileDisk;
import io.claimmanager.testkit.Logs;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A test of one node on a hostile disk, with the archive off. It ends with a clean stop, and no file may stay open. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnARig {

    Rig rig;
    HostileDisk disk;
    TestNode.Builder settings;
    TestNode node;
    Logs logs;

    @BeforeEach
    final void buildMachine() throws IOException {
        logs = Logs.capture();
        rig = new Rig(1);
        disk = rig.disk();
        settings = rig.node().archive(false).reserve("2 MB");
    }

    @AfterEach
    final void removeMachine() throws IOException {
        try (Logs restored = logs;
                Rig removed = rig) {
            if (node != null) {
                node.close();
            }
        }
    }

    final void start() throws IOException {
        rig.clock().advance(Duration.ofSeconds(1));
        logs.clear();
        node = settings.start();
    }

    /** Cuts the power so that all unsynced bytes and names are lost, and starts again. */
    final void cutAndStart() throws IOException {
        rig.kill(node);
        disk.restartWithOnlyWhatWasSynced();
        start();
    }
}
