package io.claimmanager.offline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.offline.Report.ContainerUse;
import io.claimmanager.offline.Report.ContentFile;
import io.claimmanager.offline.Report.Damage;
import io.claimmanager.offline.Report.Queue;
import io.claimmanager.offline.Report.Writer;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.flowfile.FlowFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectionTest {
    @TempDir
    Path home;

    @Test
    void aSmallSurvivorOnStockIsShownHoldingItsWholeFile() throws IOException {
        String queue;
        try (TestNode node = stock().start()) {
            queue = node.queue("a").getIdentifier();
            node.ingest("a", new byte[1000]);
            node.ingest("b", new byte[99_000]);
            node.drain("b");
        }
        Path section = home.resolve("content_repository/5");
        Files.write(section.resolve("1000-5"), new byte[5000]);
        Files.write(Files.createDirectories(section.resolve("archive")).resolve("900-5"), new byte[9000]);
        Files.write(section.resolve("notes.txt"), new byte[1]);

        Report report = inspect();

        assertThat(report.problems()).isEmpty();
        assertThat(report.flowFiles().lastWriter()).isEqualTo(Writer.STOCK);
        assertThat(report.queues()).containsExactly(new Queue(queue, 1, 0, 1000, 102_400));
        assertThat(report.containers())
                .containsExactly(new ContainerUse(
                        "default", section.getParent().toString(), 4096, 98_304, 8192, 12_288, 4096, 0, 0));
        assertThat(report.unreferenced())
                .containsExactly(new ContentFile(section.resolve("1000-5").toString(), 8192));
    }

    @Test
    void missingAndShortContentIsListedWhetherInMemoryOrSwappedOut() throws IOException {
        List<FlowFile> flowFiles;
        List<Path> files;
        try (TestNode node = stock().start()) {
            flowFiles = node.ingest("a", new byte[60_000], new byte[60_000], new byte[60_000]);
            files = flowFiles.stream().map(Address::of).map(node::file).toList();
            node.swapOut("a", 1);
        }
        Files.delete(files.get(0));
        Files.write(files.get(2), new byte[59_999]);

        Report report = inspect();

        assertThat(report.damaged())
                .extracting(Damage::uuid, Damage::neededLength, Damage::fileLength)
                .containsExactlyInAnyOrder(
                        tuple(flowFiles.get(0).getAttribute("uuid"), 60_000L, null),
                        tuple(flowFiles.get(2).getAttribute("uuid"), 60_000L, 59_999L));
        assertThat(report.problems()).singleElement().asString().contains("missing or short");
    }

    @Test
    void notEvenWhatAStockCrashLeftBehindIsChanged() throws IOException {
        try (TestNode node = stock().start()) {
            node.ingest("a", new byte[10], new byte[10]);
            node.swapOut("a", 1);
        }
        Files.write(home.resolve("flowfile_repository/checkpoint.partial"), new byte[3]);
        List<String> before = listing();

        assertThat(inspect().flowFiles().count()).isEqualTo(2);

        assertThat(listing()).isEqualTo(before);
    }

    @Test
    void aHomeThatNeverStartedIsSoundAndStaysEmpty() throws IOException {
        Report report = inspect();

        assertThat(report.problems()).isEmpty();
        assertThat(report.flowFiles().lastWriter()).isEqualTo(Writer.NOBODY);
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void aDamagedSnapshotIsAProblemAndNoContentIsListedAsUnreferenced() throws IOException {
        try (TestNode node = stock().start()) {
            node.ingest("a", new byte[10]);
        }
        Files.writeString(home.resolve("flowfile_repository/checkpoint"), "not a snapshot");

        Report report = inspect();

        assertThat(report.problems()).singleElement().asString().contains("Cannot read", "checkpoint");
        assertThat(report.unreferenced()).isEmpty();
    }

    @Test
    void theAccountsOfAKilledNodeWithHolesAddUpToItsDiskUse() throws IOException {
        try (HoledNode node = new HoledNode(1)) {
            node.rig.kill(node.running);

            Report report = inspect(node);

            assertThat(report.problems()).isEmpty();
            assertThat(report.flowFiles().count()).isEqualTo(node.flowFiles());
            assertThat(report.flowFiles().lastWriter()).isEqualTo(Writer.CLAIM_MANAGER);
            for (ContainerUse use : report.containers()) {
                assertThat(use.liveBytes() + use.deadBytes() + use.unreferencedBytes() + use.otherBytes())
                        .isEqualTo(node.disk.allocatedBytes(Path.of(use.directory())));
            }
            assertThat(report.containers()).anyMatch(use -> use.holeBytes() > 0);
        }
    }

    @Test
    void aContainerThatIsNotMountedIsNamedWhetherOrNotTheStopWasClean() throws IOException {
        for (boolean clean : List.of(true, false)) {
            try (HoledNode node = new HoledNode(1)) {
                if (clean) {
                    node.running.close();
                } else {
                    node.rig.kill(node.running);
                }
                for (Path root : node.settings().containers().values()) {
                    node.disk.deleteTree(root);
                }

                assertThat(inspect(node).problems()).anyMatch(problem -> problem.contains("not mounted"));
            }
        }
    }

    @Test
    void missingAndUnreadableSwapFilesAreProblems() throws IOException {
        try (HoledNode node = new HoledNode(1)) {
            node.running.close();
            List<Path> swapFiles = node.swapFiles();
            Files.delete(swapFiles.get(0));
            Files.writeString(swapFiles.get(1), "SWAP");

            assertThat(inspect(node).problems())
                    .satisfiesExactlyInAnyOrder(
                            problem -> assertThat(problem).contains(swapFiles.get(0) + " is missing"),
                            problem -> assertThat(problem).contains(swapFiles.get(1) + " cannot be read"));
        }
    }

    private TestNode.Builder stock() {
        return TestNode.stock(home).archive(false);
    }

    private Report inspect() throws IOException {
        return Inspection.of(Settings.forHome(stock().properties(), home), new LocalDisk(), Progress.NONE);
    }

    private static Report inspect(HoledNode node) throws IOException {
        long changes = node.disk.changes();
        Report report = Inspection.of(node.settings(), node.disk, Progress.NONE);
        assertThat(node.disk.changes()).isEqualTo(changes);
        return report;
    }

    private List<String> listing() throws IOException {
        try (Stream<Path> paths = Files.walk(home)) {
            return paths.map(Path::toFile)
                    .map(file -> file + " " + file.length() + " " + file.lastModified())
                    .sorted()
                    .toList();
        }
    }
}
