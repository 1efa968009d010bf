package io.claimmanager.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.claimmanager.crash.Violation.Kind;
import io.claimmanager.testkit.HostileDisk;
import io.claimmanager.testkit.Logs;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * The simulator passes, and has teeth. To leave a step out of the product, the disk reports that step done without
 * doing it.
 */
class CrashSimulatorTest {

    private static final int MOST_SEEDS = 2000;

    @Test
    void randomFlowsSurviveRandomCuts() throws IOException {
        Tally tally = CrashSimulator.run();

        if (tally.of(Tally.POWER_CUTS) >= 500 && System.getProperty("crash.seed") == null) {
            assertThat(List.of(
                            "kills",
                            "I/O errors",
                            "full volumes",
                            "crashes in recovery",
                            "commits undone",
                            "swapped out",
                            "holes punched",
                            "replays",
                            "replays refused",
                            "downloads",
                            "downloads refused"))
                    .allSatisfy(what -> assertThat(tally.of(what)).as(what).isPositive());
        }
    }

    @Test
    void itFailsWithoutTheContentSync() throws IOException {
        assertCaught(
                "ingest",
                disk -> disk.on(Operation.SYNC)
                        .where(CrashSimulatorTest::isContent)
                        .ignore());
    }

    @Test
    void itFailsWithoutTheDirectorySync() throws IOException {
        assertCaught(
                "ingest",
                disk -> disk.on(Operation.SYNC_DIRECTORY)
                        .where(CrashSimulatorTest::isContent)
                        .ignore());
    }

    /**
     * When the journal's sync does nothing, the gate opens on drops and rewrites that are not durable, as if there were
     * no gate. Losing those commits does not count here. Content is still synced, so a recovered FlowFile can lack its
     * bytes only because they were destroyed ahead of the journal.
     */
    @Test
    void itFailsWithoutTheGate() throws IOException {
        assertCaught(
                "periodic",
                disk -> disk.on(Operation.SYNC).where(EveryCut::isJournal).ignore());
    }

    private static void assertCaught(String mode, Consumer<HostileDisk> omission) throws IOException {
        try (Logs quiet = Logs.silence()) {
            for (long seed = 1; seed <= MOST_SEEDS; seed++) {
                Scenario scenario = Scenario.of(seed).withOneThread(mode);
                if (outcome(scenario, omission) == Kind.CONTENT) {
                    assertThat(outcome(scenario, disk -> {})).isNull();
                    return;
                }
            }
        }
        fail("No seed lost content");
    }

    private static Kind outcome(Scenario scenario, Consumer<HostileDisk> tamper) throws IOException {
        try {
            Simulation.run(scenario, new Tally(), tamper);
            return null;
        } catch (Violation violation) {
            return violation.kind();
        }
    }

    private static boolean isContent(Path path) {
        return path.toString().contains("/content_");
    }
}
