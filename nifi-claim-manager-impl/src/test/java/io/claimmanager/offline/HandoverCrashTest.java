package io.claimmanager.offline;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HandoverCrashTest {
    /** What follows the moment at which the first run stops. A last run and a power cut follow that. */
    enum Sequel {
        POWER_CUT,
        KILL,
        POWER_CUT_AND_OUR_NODE_RUNS,
        KILL_AND_A_SECOND_RUN_IS_CUT
    }

    @ParameterizedTest
    @EnumSource(names = {"POWER_CUT_AND_OUR_NODE_RUNS", "KILL_AND_A_SECOND_RUN_IS_CUT"})
    void stoppedAtAnyFileOperationItLosesNothingAndAnotherRunFinishes(Sequel sequel) throws IOException {
        stopAtEveryOperation(sequel, 0);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void thatHoldsForEverySequelAndOtherDamageToo(Sequel sequel) throws IOException {
        for (long round = 1; round <= 2; round++) {
            stopAtEveryOperation(sequel, round * 1000);
        }
    }

    private static void stopAtEveryOperation(Sequel sequel, long firstSeed) throws IOException {
        int operations = 0;
        while (wasStopped(sequel, operations, firstSeed + operations)) {
            operations++;
        }
        assertThat(operations).isGreaterThan(50);
    }

    private static boolean wasStopped(Sequel sequel, int operations, long seed) throws IOException {
        try (HoledNode node = new HoledNode(seed)) {
            node.rig.kill(node.running);
            AtomicBoolean switched = new AtomicBoolean();
            boolean stopped = runUntil(node, operations, switched);
            switch (sequel) {
                case POWER_CUT -> cutPower(node, switched);
                case KILL -> node.disk.restartAfterKill();
                case POWER_CUT_AND_OUR_NODE_RUNS -> {
                    cutPower(node, switched);
                    TestNode ours = node.ours().start();
                    node.rig.pass(Duration.ofSeconds(20));
                    node.assertHasEverything(ours, "a", "c");
                    node.rig.cutPower(ours);
                }
                case KILL_AND_A_SECOND_RUN_IS_CUT -> {
                    node.disk.restartAfterKill();
                    runUntil(node, new Random(seed).nextInt(100), switched);
                    cutPower(node, switched);
                }
            }
            node.handover().run(done -> {});
            node.disk.restartWithOnlyWhatWasSynced();
            node.assertStockHasEverything();
            return stopped;
        } catch (IOException | RuntimeException | AssertionError e) {
            throw new AssertionError("Stopped after %d operations, seed %d".formatted(operations, seed), e);
        }
    }

    private static boolean runUntil(HoledNode node, int operations, AtomicBoolean switched) throws IOException {
        node.disk.stopAfter(operations);
        try {
            node.handover().run(done -> switched.set(true));
        } catch (IOException e) {
            if (!node.disk.isStopped()) {
                throw e;
            }
        }
        return node.disk.isStopped();
    }

    private static void cutPower(HoledNode node, AtomicBoolean switched) throws IOException {
        node.disk.restartAfterPowerCut();
        if (node.isGuarded()) {
            assertThat(switched).as("switched to stock, which cannot start").isFalse();
        } else {
            assertThat(node.holedFiles())
                    .as("within reach of stock")
                    .noneMatch(file -> file.toFile().exists());
        }
    }
}
