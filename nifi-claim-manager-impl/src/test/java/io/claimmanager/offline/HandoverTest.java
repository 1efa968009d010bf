package io.claimmanager.offline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.flowfile.SwapDirectory;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.MissingFlowFileException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HandoverTest {
    private static final Handover.Switch NOTHING = done -> {};

    @AutoClose
    private final HoledNode node = new HoledNode(1);

    HandoverTest() throws IOException {}

    @Test
    void stockRefusesBeforeAndReadsEverythingAfter() throws IOException {
        node.running.close();
        assertThatThrownBy(() -> node.stock().start()).hasStackTraceContaining("claim-manager uninstall");

        node.handover().run(NOTHING);

        try (Stream<Path> files = Files.walk(node.rig.home())) {
            assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith("claim-manager"));
        }
        node.assertStockHasEverything();
    }

    @Test
    void aStaleStockRepositoryDoesNotMakeHoledFilesLookDead() throws IOException {
        Path flowFiles = node.running.flowFileDirectory();
        node.running.close();
        Path elsewhere = node.rig.home().resolve("elsewhere");
        TestNode.stock(elsewhere).start().close();
        Path unmounted = Files.move(flowFiles, node.rig.home().resolve("unmounted"));
        Files.move(elsewhere.resolve(flowFiles.getFileName()), flowFiles);

        assertThatThrownBy(() -> node.handover().run(NOTHING)).hasMessageContaining("does not know of the holes");
        try (TestNode ours = node.ours().start()) {
            node.rig.pass(Duration.ofSeconds(20));
            assertThat(ours.bulletins()).anyMatch(bulletin -> bulletin.message().contains("older than the content"));
        }

        Files.move(flowFiles, node.rig.home().resolve("stale"));
        Files.move(unmounted, flowFiles);
        try (TestNode ours = node.ours().start()) {
            node.assertHasEverything(ours, "a", "b", "c");
        }
    }

    @Test
    void aMissingSwapFileStopsIt() throws IOException {
        Path swap = node.running.flowFileDirectory().resolve("swap");
        node.running.close();
        try (Stream<Path> files = Files.list(swap)) {
            Files.delete(files.findFirst().orElseThrow());
        }

        assertThatThrownBy(() -> node.handover().run(NOTHING)).hasMessageContaining("swap files are missing");
    }

    @Test
    void flowFilesThatSharedAClaimStillDo() throws IOException {
        int claims = HoledNode.claims(node.running, "c");
        node.running.close();

        node.handover().run(NOTHING);

        try (TestNode stock = node.stock().start()) {
            assertThat(HoledNode.claims(stock, "c")).isEqualTo(claims).isEqualTo(HoledNode.SEGMENTS + 1);
        }
    }

    @Test
    void oursCanBeInstalledAgainAtOnceWithNoAlarm() throws IOException {
        node.running.close();
        node.handover().run(NOTHING);

        try (TestNode ours = node.ours().start()) {
            node.rig.pass(Duration.ofSeconds(20));
            node.assertHasEverything(ours, "a", "b", "c");
            assertThat(ours.bulletins()).isEmpty();
        }
    }

    @Test
    void planningChangesNothing() throws IOException {
        node.rig.kill(node.running);
        long changes = node.disk.changes();

        Handover.Plan plan = node.handover().plan();

        long live = 1000 + (5000 + 2 * 700) + 3; // each that starts inside its claim needs the byte before it
        assertThat(plan).isEqualTo(new Handover.Plan(true, HoledNode.SEGMENTS, HoledNode.SEGMENTS * live));
        assertThat(node.disk.changes()).isEqualTo(changes);
    }

    @Test
    void aRunningNodeIsLeftAlone() throws IOException {
        assertRefused("Another process");
        node.assertHasEverything(node.running, "a", "b", "c");
    }

    @Test
    void aSwapFileThatEndsEarlyStopsItBeforeAnyChange() throws IOException {
        node.running.close();
        Path swapFile = node.swapFiles().getFirst();
        truncate(swapFile, Files.size(swapFile) - 10);
        assertRefused(swapFile.toString());
    }

    @Test
    void aSwapFileWithNoSummaryStopsItBeforeAnyChange() throws IOException {
        node.running.close();
        truncate(node.swapFiles().getFirst(), 2);
        assertRefused("cannot be read");
    }

    @Test
    void aContainerThatIsNotMountedStopsIt() throws IOException {
        node.running.close();
        unmount(node.settings().containers().get("second"));
        assertRefused("not mounted");
    }

    @Test
    void aFlowFileRepositoryThatIsNotMountedStopsIt() throws IOException {
        node.running.close();
        unmount(node.settings().flowFileDirectory());
        assertRefused("not mounted");
    }

    @Test
    void aFullDiskStopsItWithTheFiguresAndNothingIsLost() throws IOException {
        node.running.close();
        Files.deleteIfExists(node.settings().flowFileDirectory().resolve("claim-manager.reserve"));
        node.disk.setCapacity(node.disk.allocatedBytes(node.rig.home()) + 100_000);

        assertThatIOException().isThrownBy(() -> node.handover().run(NOTHING)).withMessageContaining("bytes free");

        node.disk.setCapacity(1L << 30);
        node.handover().run(NOTHING);
        node.assertStockHasEverything();
    }

    @Test
    void unclaimedSwapFilesFollowTheirContent() throws IOException {
        node.running.close();
        SwapDirectory swap =
                new SwapDirectory(node.disk, node.settings().flowFileDirectory(), new StandardResourceClaimManager());
        Path known = node.swapFiles().getFirst();
        Path unclaimed = Files.createDirectories(swap.unclaimed()).resolve("1" + known.getFileName());
        Files.copy(known, unclaimed);

        node.handover().run(NOTHING);

        assertThat(swap.flowFiles(unclaimed))
                .extracting(FlowFileRecord::getContentClaim)
                .isEqualTo(swap.flowFiles(known).stream()
                        .map(FlowFileRecord::getContentClaim)
                        .toList());
        assertThat(new Leftovers(node.settings(), node.disk).keptAside()).containsExactly(swap.unclaimed());
    }

    @Test
    void contentThatWasShortStaysShortAndIsNeverFilledIn() throws IOException {
        node.running.close();
        for (Path file : node.holedFiles()) {
            truncate(file, 1000 + 40_000 + 5000 + 8192 + 100);
        }

        node.handover().run(NOTHING);

        try (TestNode stock = node.stock().start()) {
            node.assertHasEverything(stock, "a", "b");
            ProcessSession session = stock.session("c");
            assertThatThrownBy(() -> session.read(session.get(), in -> in.readAllBytes()))
                    .isInstanceOf(MissingFlowFileException.class);
        }
    }

    @Test
    void withLessRoomThanLiveContentItWorksInBatches() throws IOException {
        try (Rig rig = new Rig(2)) {
            List<byte[]> survivors = new ArrayList<>();
            TestNode.Builder builder = rig.node().archive(false).set(Settings.RESERVE, "0 B");
            try (TestNode ours = builder.start()) {
                for (int i = 0; i < 5; i++) {
                    survivors.add(new byte[1 << 20]);
                    new Random(i).nextBytes(survivors.getLast());
                    ours.ingest("a", survivors.getLast());
                    ours.ingest("b", new byte[1 << 20]);
                    ours.drain("b");
                    rig.pass(Duration.ofSeconds(20));
                }
            }
            rig.disk().setCapacity(rig.disk().allocatedBytes(rig.home()) + (7 << 19));
            Fault checkpoints = rig.disk()
                    .on(Operation.MOVE)
                    .where(file -> file.endsWith("checkpoint.new"))
                    .watch();

            new Handover(Settings.forHome(builder.properties(), rig.home()), rig.disk(), rig.clock(), Progress.NONE)
                    .run(done -> assertThat(done.bytesToCopy()).isEqualTo(5 << 20));

            assertThat(checkpoints.hits()).isEqualTo(3);
            try (TestNode stock = TestNode.stock(rig.home()).archive(false).start()) {
                assertThat(stock.drain("a")).containsExactlyInAnyOrderElementsOf(survivors);
            }
        }
    }

    @Test
    void aNodeThatWeNeverRanOnIsNotTouched() throws IOException {
        try (Rig rig = new Rig(2)) {
            List<Handover.Plan> switches = new ArrayList<>();

            new Handover(Settings.forHome(rig.node().properties(), rig.home()), rig.disk(), rig.clock(), Progress.NONE)
                    .run(switches::add);

            assertThat(switches).containsExactly(new Handover.Plan(false, 0, 0));
            assertThat(rig.home()).isEmptyDirectory();
        }
    }

    private void assertRefused(String cause) {
        long changes = node.disk.changes();
        assertThatIOException()
                .isThrownBy(() -> node.handover().run(done -> {
                    throw new AssertionError("switched to stock");
                }))
                .withMessageContaining(cause);
        assertThat(node.disk.changes()).isEqualTo(changes);
    }

    private void truncate(Path file, long length) throws IOException {
        try (DiskFile open = node.disk.open(file, Disk.Access.WRITE)) {
            open.truncate(length);
        }
    }

    private void unmount(Path directory) throws IOException {
        node.disk.deleteTree(directory);
        node.disk.createDirectory(directory);
    }
}
