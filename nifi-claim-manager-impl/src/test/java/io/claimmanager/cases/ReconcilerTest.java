package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the node does not know of is found without a restart, and what is not NiFi's is left alone. */
class ReconcilerTest extends NodeCase {
    private static final Duration INTERVAL = Duration.ofMinutes(10);

    @Test
    void aFileThatNothingRefersToGoesAtStartUp() throws IOException {
        start(rig.node().archive(false));
        Address queued = ingest("a", Payloads.of(KB));
        node.close();
        plantSegment();

        restart();
        rig.scheduler().runNudged();
        rig.pass(Duration.ofSeconds(1));

        assertThat(content().active()).containsExactly(node.file(queued));
    }

    @Test
    void aFileThatAppearsLaterGoesAtTheInterval() throws IOException {
        start(rig.node().archive(false).set(Settings.RECONCILE_INTERVAL, "3 mins"));
        rig.scheduler().runNudged();
        Path leaked = plantSegment();

        rig.pass(Duration.ofSeconds(178));
        assertThat(leaked).exists();
        rig.pass(Duration.ofSeconds(4));
        assertThat(leaked).doesNotExist();
    }

    @Test
    void aBurstOfNotificationsMakesOneRun() throws IOException {
        start(rig.node());
        settle();
        Fault runs = watchRuns();

        for (int i = 0; i < 100; i++) {
            status().resumeReclaiming();
        }
        settle();

        assertThat(runs.hits()).isOne();
    }

    @Test
    void aNotificationDuringARunMakesAnother() throws IOException {
        start(rig.node());
        settle();
        Fault runs = watchRuns();
        status().resumeReclaiming();
        rig.scheduler().run("Reconciler");

        status().resumeReclaiming();
        settle();

        assertThat(runs.hits()).isEqualTo(2);
    }

    @Test
    void figuresConvergeAfterArchivedFilesAreDeletedByHand() throws IOException {
        for (Path file : archiveTen().subList(0, 6)) {
            Files.delete(file);
        }

        rig.pass(INTERVAL);

        assertThat(accounts().archived()).isEqualTo(4 * 100 * KB);
        assertThat(bulletins()).isEmpty();
    }

    @Test
    void archivingGoesOnAfterItsDirectoryIsDeletedByHand() throws IOException {
        for (Path file : archiveTen()) {
            new LocalDisk().deleteTree(file.getParent());
        }

        Address next = ingestAndDrop(Payloads.of(100 * KB));
        rig.pass(INTERVAL);

        assertThat(content().archived()).containsExactly(content().archived(next));
        assertThat(accounts().archived()).isEqualTo(100 * KB);
        assertThat(bulletins()).isEmpty();
    }

    @Test
    void noWriterFailsAfterAWholeSectionIsDeletedByHand() throws IOException {
        for (Path file : archiveTen()) {
            new LocalDisk().deleteTree(file.getParent().getParent());
        }

        List<byte[]> queued = Payloads.fill(node, "a", 3, 100 * KB);
        rig.pass(INTERVAL);

        assertThat(accounts().archived()).isZero();
        assertSameContents(node.drain("a"), queued);
    }

    @Test
    void foreignFilesAreCountedAndLeftAlone() throws IOException {
        String section =
                archiveTen().getFirst().getParent().getParent().getFileName().toString();
        rig.pass(INTERVAL);
        long before = accounts().foreign();
        byte[] bytes = Payloads.of(MB);
        List<Path> strays = List.of(
                content().plant(".", "notes.txt", bytes),
                content().plant("lost+found", "1-1", bytes),
                content().plant(section, ".nfs0001", bytes),
                content().plant(section + "/archive", "1-1.bak", bytes),
                content().plant(section + "/2-2", "inside a directory with a segment's name", bytes));

        rig.pass(PAST_RETENTION);
        restart();
        rig.pass(PAST_RETENTION);

        assertThat(strays).allSatisfy(file -> assertThat(file).hasBinaryContent(bytes));
        assertThat(accounts().foreign() - before).isBetween(5L * MB, 5L * MB + 4 * Disk.BLOCK);
        assertThat(accounts().archived()).isZero();
    }

    private List<Path> archiveTen() throws IOException {
        start(rig.node().segmentSize("100 KB"));
        Payloads.fill(node, "a", 10, 100 * KB);
        dropAll("a");
        settle();
        assertThat(accounts().archived()).isEqualTo(10 * 100 * KB);
        return content().archived();
    }

    private Path plantSegment() throws IOException {
        return content().plant("7", rig.clock().millis() + "-7", Payloads.of(KB));
    }

    /** Each run lists the container once. */
    private Fault watchRuns() {
        return rig.disk()
                .on(Operation.LIST)
                .where(node.contentDirectory()::equals)
                .watch();
    }
}
