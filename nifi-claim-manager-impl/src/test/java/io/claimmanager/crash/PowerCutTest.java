package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Short flows, each with the power cut at every file operation. */
class PowerCutTest {

    private static final byte[] SMALL = bytes(700);
    private static final byte[] MEDIUM = bytes(9000);
    private static final byte[] LARGE = bytes(70_000);
    private static final byte[] OTHER = bytes(20_000);

    private static final EveryCut.Action CHECKPOINT = (rig, node) -> node.checkpoint();
    private static final EveryCut.Action RECLAIM = (rig, node) -> rig.pass(Duration.ofSeconds(30));

    private final EveryCut script = new EveryCut(node -> node.archive(false).segmentSize("50 KB"));

    @ParameterizedTest
    @CsvSource({"false, 1 KB", "false, 8 MB", "true, 1 KB"})
    void aCutAnywhereLeavesAPrefixWithExactBytes(boolean archive, String segmentSize) throws IOException {
        new EveryCut(node -> node.archive(archive).segmentSize(segmentSize))
                .thenDurably((rig, node) -> node.ingest("a", LARGE), Map.of("a", List.of(LARGE)))
                .then((rig, node) -> Steps.rewrite(node, "a", "b", MEDIUM), Map.of("b", List.of(MEDIUM)))
                .then(
                        (rig, node) -> Steps.route(node, "b", "a", "c"),
                        Map.of("a", List.of(MEDIUM), "c", List.of(MEDIUM)))
                .then(
                        (rig, node) -> Steps.rewrite(node, "c", "b", SMALL),
                        Map.of("a", List.of(MEDIUM), "b", List.of(SMALL)))
                .thenDurably(RECLAIM)
                .then((rig, node) -> Steps.route(node, "a"), Map.of("b", List.of(SMALL)))
                .thenDurably(RECLAIM)
                .thenDurably((rig, node) -> node.close())
                .cutEverywhere();
    }

    @Test
    void swappedFlowFilesComeBackOnceWhereverTheCutFalls() throws IOException {
        Map<String, List<byte[]>> all = Map.of("a", List.of(SMALL, MEDIUM, LARGE));
        script.thenDurably((rig, node) -> node.ingest("b", OTHER), Map.of("b", List.of(OTHER)))
                .then((rig, node) -> Steps.derive(node, "b", "a", SMALL, MEDIUM, LARGE), all)
                .thenDurably((rig, node) -> assertThat(node.swapOut("a", 3)).hasSize(3))
                .thenDurably(CHECKPOINT)
                .thenDurably(RECLAIM)
                .thenDurably((rig, node) -> Steps.peek(node, "a"))
                .thenDurably(CHECKPOINT)
                .cutEverywhere();
    }

    @Test
    void splitsAndMergesAreWholeOrAbsent() throws IOException {
        splitAndMerge().thenDurably(CHECKPOINT).thenDurably(RECLAIM).cutEverywhere();
    }

    @ParameterizedTest
    @EnumSource(names = {"KEPT", "HALVED", "ZEROED"})
    void recoveryCanItselfBeCutAnywhere(Damage toContent) throws IOException {
        splitAndMerge().cutEverywhereInRecovery(toContent);
    }

    @Test
    void aTransactionOfMoreThanFiveMegabytesIsWholeOrAbsent() throws IOException {
        int count = 100;
        String attribute = "x".repeat(60_000);
        EveryCut.Action split = (rig, node) -> {
            ProcessSession session = node.session("a");
            FlowFile parent = session.get();
            for (int i = 0; i < count; i++) {
                session.transfer(session.putAttribute(session.clone(parent), "wide", attribute), TestNode.to("b"));
            }
            session.remove(parent);
            session.commit();
        };
        script.thenDurably((rig, node) -> node.ingest("a", SMALL), Map.of("a", List.of(SMALL)))
                .then(split, Map.of("b", Collections.nCopies(count, SMALL)))
                .thenDurably((rig, node) -> rig.pass(Duration.ofSeconds(1)))
                .cutEverywhere();
    }

    @Test
    void aHoleNeverTakesASurvivorWithIt() throws IOException {
        new EveryCut(node -> node.archive(false))
                .thenDurably((rig, node) -> node.ingest("a", LARGE), Map.of("a", List.of(LARGE)))
                .thenDurably((rig, node) -> node.ingest("b", SMALL), Map.of("a", List.of(LARGE), "b", List.of(SMALL)))
                .then((rig, node) -> Steps.route(node, "a"), Map.of("b", List.of(SMALL)))
                .thenDurably((rig, node) -> {
                    Fault holes = rig.disk().on(Operation.PUNCH_HOLE).watch();
                    rig.pass(Duration.ofSeconds(30));
                    assertThat(rig.disk().isStopped() || holes.hits() > 0)
                            .as("a hole was punched")
                            .isTrue();
                })
                .cutEverywhere();
    }

    private EveryCut splitAndMerge() {
        return script.thenDurably((rig, node) -> node.ingest("a", LARGE), Map.of("a", List.of(LARGE)))
                .then(
                        (rig, node) -> Steps.derive(node, "a", "b", SMALL, MEDIUM, LARGE),
                        Map.of("b", List.of(SMALL, MEDIUM, LARGE)))
                .then((rig, node) -> Steps.derive(node, "b", "c", OTHER), Map.of("c", List.of(OTHER)));
    }
}
