package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertFlawless;
import static io.claimmanager.system.Flows.awaitNoSegments;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.harness.LoopDisk;
import io.claimmanager.harness.LoopDisk.Format;
import io.claimmanager.harness.Loopback;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Repositories;
import io.claimmanager.trial.Outcome;
import io.claimmanager.trial.Power;
import io.claimmanager.trial.PowerCutTrial;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Real cuts under a real node, one after another on the same disks. {@code -Dcuts=N} sets how many. */
@ExtendWith(NeedsLoopDisks.class)
class PowerCutIT {
    private static final int CUTS = Integer.getInteger("cuts", 3);
    private static final int MEGABYTES = 2048;

    @Test
    void everyAcknowledgedRequestComesOutWholeOnExt4() {
        try (LoopDisk disk = LoopDisk.create(Format.EXT4, MEGABYTES)) {
            assertCutsLoseNothing(disk);
        }
    }

    @Test
    @Tag("long")
    void everyAcknowledgedRequestComesOutWholeOnXfs() {
        try (LoopDisk disk = LoopDisk.create(Format.XFS, MEGABYTES)) {
            assertCutsLoseNothing(disk);
        }
    }

    @Test
    @Tag("long")
    void everyAcknowledgedRequestComesOutWholeWithTheRepositoriesOnTwoDisks() {
        try (LoopDisk flowFiles = LoopDisk.create(Format.EXT4, MEGABYTES);
                LoopDisk content = LoopDisk.create(Format.EXT4, MEGABYTES)) {
            assertCutsLoseNothing(flowFiles, content);
        }
    }

    /** Small segments and frequent checkpoints put deletes, holes and checkpoints within reach of each cut. */
    private static void assertCutsLoseNothing(LoopDisk... disks) {
        Loopback.isolated(() -> {
            try (NiFiHome home = Flows.oursWithoutArchive()
                            .set(Repositories.APPENDABLE_SIZE, "1 MB")
                            .set(NiFiHome.CHECKPOINT_INTERVAL, "2 secs");
                    NiFiNode node = new NiFiNode(home)) {
                Power power = new Power(home, disks);
                PowerCutTrial trial = new PowerCutTrial(node.start(), power);
                for (int cut = 1; cut <= CUTS; cut++) {
                    Outcome outcome = trial.cutAfter(ThreadLocalRandom.current().nextInt(200, 3000));
                    System.out.printf(
                            "Cut %d: %d acknowledged, %d lost, %d damaged%n",
                            cut,
                            outcome.accepted(),
                            outcome.lost().size(),
                            outcome.damaged().size());
                    assertFlawless(outcome);
                    assertThat(node.log().errors()).isEmpty();
                }
                awaitNoSegments(home);
                return CUTS;
            }
        });
    }
}
