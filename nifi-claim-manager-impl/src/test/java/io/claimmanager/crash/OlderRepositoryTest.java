package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.config.Settings;
import io.claimmanager.offline.Handover;
import io.claimmanager.offline.Inspection;
import io.claimmanager.offline.Progress;
import io.claimmanager.offline.Report;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An older FlowFile repository brings back a FlowFile whose bytes have become a hole. It is never read as zeros. */
class OlderRepositoryTest extends OnARig {

    private static final byte[] DROPPED = Arrays.copyOf(bytes(10_000), 50_000);
    private static final byte[] KEPT = Arrays.copyOf(bytes(100), 20_000);
    private static final Duration LONG_ENOUGH_FOR_HOLES = Duration.ofSeconds(30);

    @BeforeEach
    void writeOneSegment() throws IOException {
        start();
        node.ingest("a", DROPPED);
        node.ingest("b", KEPT);
        node.ingest("c", bytes(60_000));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itFailsAsMissingAndItsNeighbourIsWhole(boolean swapped) throws IOException {
        if (swapped) {
            node.swapOut("a", 1);
        }
        punchAndGoBack();

        start();

        assertOnlyTheNeighbourIsThere();
    }

    @Test
    void itStaysMissingAfterMoreHolesAndARestart() throws IOException {
        punchAndGoBack();
        start();
        node.drain("c");
        Fault holes = disk.on(Operation.PUNCH_HOLE).watch();
        rig.pass(LONG_ENOUGH_FOR_HOLES);
        assertThat(holes.hits()).isPositive();

        cutAndStart();

        assertOnlyTheNeighbourIsThere();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itStaysMissingIfThePowerIsCutAsItsHoleGrows(boolean punched) throws IOException {
        replaceFlowFiles(backUpAndPunch(node.flowFileDirectory(), "b"));
        start();
        rig.pass(LONG_ENOUGH_FOR_HOLES);
        Steps.route(node, "b");
        node.drain("c");
        Fault holes = punched
                ? disk.on(Operation.PUNCH_HOLE).watch()
                : disk.on(Operation.PUNCH_HOLE).fail();
        rig.pass(LONG_ENOUGH_FOR_HOLES);
        assertThat(holes.hits()).isPositive();
        holes.close();

        cutAndStart();

        assertThatThrownBy(() -> node.drain("a")).hasStackTraceContaining(ContentNotFoundException.class.getName());
    }

    @Test
    void itIsMissingForStockAfterAnUninstall() throws IOException {
        punchAndGoBack();

        uninstallAndStartStock();

        assertThatThrownBy(() -> node.drain("a")).isInstanceOf(RuntimeException.class);
        assertThat(node.drain("b")).containsExactly(KEPT);
    }

    @Test
    void itStaysMissingIfTheSegmentWasSetAsideInBetween() throws IOException {
        Map<Path, byte[]> backup = backUpAndPunch(node.flowFileDirectory());
        replaceFlowFiles(Map.of());
        start();
        rig.pass(LONG_ENOUGH_FOR_HOLES);
        node.close();
        replaceFlowFiles(backup);

        start();

        assertOnlyTheNeighbourIsThere();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itStaysMissingIfAStartEndedBetweenMovingTheSegmentAndItsMarker(boolean onTheWayBack) throws IOException {
        Map<Path, byte[]> backup = backUpAndPunch(node.flowFileDirectory());
        replaceFlowFiles(Map.of());
        if (onTheWayBack) {
            start();
            node.close();
            replaceFlowFiles(backup);
        }
        disk.on(Operation.MOVE).under(node.contentDirectory()).after(1).times(1).fail();
        assertThatThrownBy(this::start).hasStackTraceContaining("Input/output error");
        replaceFlowFiles(Map.of());
        start();
        rig.pass(LONG_ENOUGH_FOR_HOLES);
        node.close();
        replaceFlowFiles(backup);

        start();

        assertOnlyTheNeighbourIsThere();
    }

    @Test
    void inspectNamesIt() throws IOException {
        punchAndGoBack();

        assertThat(Inspection.of(stoppedNode(), disk, Progress.NONE).damaged())
                .extracting(Report.Damage::neededLength)
                .containsExactly(50_000L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itIsWholeIfItsSegmentWasRestoredUnderTheNewerMarker(boolean uninstall) throws IOException {
        replaceFlowFiles(backUpAndPunch(rig.home()));

        if (uninstall) {
            uninstallAndStartStock();
        } else {
            start();
        }

        assertThat(node.drain("a")).containsExactly(DROPPED);
    }

    @Test
    void aDamagedMarkerCostsNoLiveContent() throws IOException {
        node.drain("a");
        rig.pass(LONG_ENOUGH_FOR_HOLES);
        node.close();
        Path marker = Census.files(node.contentDirectory().resolve("claim-manager/holed"))
                .getFirst();
        byte[] sound = Files.readAllBytes(marker);
        assertThat(sound).isNotEmpty();

        for (int at = 0; at < sound.length; at++) {
            byte[] flipped = sound.clone();
            flipped[at] ^= (byte) 0x80;
            for (byte[] damaged : new byte[][] {flipped, Arrays.copyOf(sound, at), new byte[at]}) {
                Files.write(marker, damaged);
                start();
                assertThat(Census.read(node, Census.flowFiles(node, "b").getFirst()))
                        .isEqualTo(KEPT);
                node.close();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CREATE", "WRITE", "MOVE"})
    void aDiskTooFullForTheListStillGetsItsHoles(Operation refused) throws IOException {
        node.drain("c");
        rig.pass(LONG_ENOUGH_FOR_HOLES);
        Path markers = node.contentDirectory().resolve("claim-manager/holed");
        Fault full = disk.on(refused).under(markers).fail();
        Fault holes = disk.on(Operation.PUNCH_HOLE).watch();
        node.drain("a");

        rig.pass(LONG_ENOUGH_FOR_HOLES);

        assertThat(Census.files(markers)).hasSize(1);
        assertThat(full.hits()).isPositive();
        assertThat(holes.hits()).isPositive();
        cutAndStart();
        assertThat(node.drain("b")).containsExactly(KEPT);
    }

    private void assertOnlyTheNeighbourIsThere() {
        assertThatThrownBy(() -> node.drain("a")).hasStackTraceContaining(ContentNotFoundException.class.getName());
        assertThat(node.drain("b")).containsExactly(KEPT);
    }

    private void uninstallAndStartStock() throws IOException {
        new Handover(stoppedNode(), disk, rig.clock(), Progress.NONE).run(done -> {});
        node = TestNode.stock(rig.home()).archive(false).start();
    }

    private Settings stoppedNode() {
        return Settings.forHome(settings.properties(), rig.home());
    }

    private void punchAndGoBack() throws IOException {
        replaceFlowFiles(backUpAndPunch(node.flowFileDirectory()));
    }

    /** Backs a directory up, drops the first FlowFile and any others, waits for the hole and stops the node. */
    private Map<Path, byte[]> backUpAndPunch(Path directory, String... others) throws IOException {
        node.close();
        Map<Path, byte[]> backup = new HashMap<>();
        for (Path file : Census.files(directory)) {
            backup.put(file, Files.readAllBytes(file));
        }
        start();
        node.drain("a");
        Arrays.stream(others).forEach(node::drain);
        rig.pass(LONG_ENOUGH_FOR_HOLES);
        node.close();
        return backup;
    }

    /** Empties the FlowFile repository, and writes a backup's files over whatever else is there. */
    private void replaceFlowFiles(Map<Path, byte[]> backup) throws IOException {
        for (Path file : Census.files(node.flowFileDirectory())) {
            Files.delete(file);
        }
        for (Map.Entry<Path, byte[]> file : backup.entrySet()) {
            Files.write(file.getKey(), file.getValue());
        }
        disk.settle();
    }
}
