package io.claimmanager.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.claimmanager.crash.Violation.Kind;
import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.SyncState;
import io.claimmanager.testkit.HostileDisk;
import io.claimmanager.testkit.Logs;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * The simulator passes, and has teeth. To leave out a sync, the disk reports it done without doing it. To leave out a
 * gate, the simulator runs on an {@link AlteredProduct}.
 */
class CrashSimulatorTest {

    private static final int MOST_SEEDS = 2000;

    /** About as many as make the default run's cuts. */
    private static final int SEEDS_OF_A_RUN = 300;

    /** Runs a seed as the simulator does, in whichever class loader has loaded this, and says whether data was lost. */
    public static final class Trial implements LongPredicate {
        @Override
        public boolean test(long seed) {
            try {
                Kind kind = outcome(Scenario.of(seed), disk -> {});
                return kind == Kind.CONTENT || kind == Kind.LOST_COMMIT;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Test
    void randomFlowsSurviveRandomCuts() throws IOException {
        Tally tally = CrashSimulator.run();

        if (tally.of(Tally.POWER_CUTS) >= 500 && System.getProperty("crash.seed") == null) {
            assertThat(List.of(
                            "kills",
                            "I/O errors",
                            "full volumes",
                            "crashes in recovery",
                            "ambushes",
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

    /** Losing the unsynced commits does not count here: a recovered FlowFile must lack its bytes. */
    @Test
    void itFailsWithoutTheJournalSync() throws IOException {
        assertCaught(
                "periodic",
                disk -> disk.on(Operation.SYNC).where(EveryCut::isJournal).ignore());
    }

    /** The manager's wait and the rule's check each cover for the other, so both must go. */
    @Test
    void itFailsWithoutTheGateForSegments() throws Exception {
        assertCaught(new AlteredProduct(OpenGates.class).replacing("next").replacing("isSettled"));
    }

    @Test
    void itFailsWithoutTheGateForHoles() throws Exception {
        assertCaught(new AlteredProduct(OpenGates.class)
                .replacingCalls("io.claimmanager.reclaim.Trimmer", "settle")
                .replacing("mayPunch"));
    }

    /** Recovery checks the content of what is durable but not settled, and undoes the commit if that is gone. */
    @Test
    void itFailsIfTheGatesOpenOnWhatIsDurableButNotSettled() throws Exception {
        assertCaught(new AlteredProduct(OpenGates.class).replacing("settled"));
    }

    @Test
    void anAlterationThatFindsNothingToReplaceFails() {
        class Outdated {
            public static void next(Barrier barrier) {}

            public static void settle(Barrier barrier) {}
        }
        AlteredProduct product = new AlteredProduct(Outdated.class);

        assertThatThrownBy(() -> product.replacing("next")).hasMessageContaining("Barrier has no method next()V");
        assertThatThrownBy(() -> product.replacingCalls(SyncState.class.getName(), "settle"))
                .hasMessageContaining("SyncState does not call");
    }

    private static void assertCaught(AlteredProduct product) throws Exception {
        LongPredicate losesData = (LongPredicate)
                product.loadClass(Trial.class.getName()).getConstructor().newInstance();
        try (Logs _ = Logs.silence()) {
            long seed = LongStream.rangeClosed(1, SEEDS_OF_A_RUN)
                    .filter(losesData)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No seed lost data"));
            assertThat(outcome(Scenario.of(seed), disk -> {})).isNull();
        }
    }

    private static void assertCaught(String mode, Consumer<HostileDisk> omission) throws IOException {
        try (Logs _ = Logs.silence()) {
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
