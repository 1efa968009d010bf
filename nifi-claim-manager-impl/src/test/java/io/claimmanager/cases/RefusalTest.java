package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.config.InvalidSettingException;
import io.claimmanager.config.Settings;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.nifi.util.NiFiProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A node that must not start names the property and the cure, and touches no data. */
class RefusalTest extends NodeCase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nifi.content.repository.implementation | org.apache.nifi.controller.repository.FileSystemRepository | set it to io.claimmanager.DurableContentRepository
            nifi.content.repository.implementation |  | set it to io.claimmanager.DurableContentRepository
            nifi.claim.manager.durability | always | ingest, every-commit or periodic
            nifi.claim.manager.durabilty | ingest | nifi.claim.manager.durability
            nifi.claim.manager.reclaimers.per.container | 0 | from 1 to 64
            nifi.claim.manager.reclaimers.per.container | two | from 1 to 64
            nifi.claim.manager.reclaimers.per.container | 99999999999 | from 1 to 64
            nifi.claim.manager.segment.idle.time | 5 | such as 20 secs
            nifi.claim.manager.segment.idle.time | 0 secs | at least 1 millis
            nifi.claim.manager.reconcile.interval | 10 millis | at least 1000 millis
            nifi.claim.manager.free.space.reserve | 10% | such as 8 MB
            nifi.claim.manager.archive.max.size | -1 GB | such as 8 MB
            nifi.claim.manager.archive.max.size | 1,5 GB | such as 8 MB
            nifi.content.claim.max.appendable.size | 8 | such as 8 MB
            nifi.content.repository.archive.enabled | yes | true or false
            nifi.content.repository.archive.max.usage.percentage | 90 | from 0% to 99%
            nifi.content.repository.archive.max.usage.percentage | 100% | from 0% to 99%
            nifi.content.repository.archive.max.usage.percentage |  | such as 90%
            nifi.content.repository.archive.backpressure.percentage | high | from 0% to 99%
            nifi.content.repository.archive.max.retention.period | forever | such as 20 secs
            nifi.content.repository.archive.cleanup.frequency | -1 secs | such as 20 secs
            nifi.content.repository.always.sync | 1 | true or false
            nifi.content.repository.directory.default |  | the directory for content
            nifi.content.repository.directory.second | '' | a directory
            nifi.flowfile.repository.always.sync | on | true or false
            nifi.flowfile.repository.checkpoint.interval | 20 sex | such as 20 secs
            nifi.flowfile.repository.directory |  | a directory
            nifi.flowfile.repository.retain.orphaned.flowfiles | keep | true or false
            nifi.flowfile.repository.wal.cache.characters | -5 | a whole number
            nifi.flowfile.repository.wal.implementation | org.wali.MinimalLockingWriteAheadLog | set it to org.apache.nifi.wali.SequentialAccessWriteAheadLog
            nifi.swap.manager.implementation | com.example.SwapManager | set it to org.apache.nifi.controller.FileSystemSwapManager
            """)
    void anInvalidSettingIsRefused(String property, String value, String cure) throws IOException {
        leaveDataBehind();
        assertRefused(rig.node().set(property, value), property, cure);
    }

    /** NiFi has made its own FlowFile repository by then, but has not let it read or change anything. */
    @Test
    void ourContentRepositoryAloneIsRefused() throws IOException {
        leaveDataBehind();
        assertRefused(
                stock(rig.home()).set(NiFiProperties.CONTENT_REPOSITORY_IMPLEMENTATION, Settings.CONTENT_REPOSITORY),
                NiFiProperties.FLOWFILE_REPOSITORY_IMPLEMENTATION,
                "set it to " + Settings.FLOWFILE_REPOSITORY);
    }

    @Test
    void twoContainersInOneDirectoryAreRefused() throws IOException {
        leaveDataBehind();
        assertRefused(
                rig.node().container("second", node.contentDirectory().resolve(".")),
                "nifi.content.repository.directory.second",
                "Give each its own");
    }

    @Test
    void aDirectoryThatIsAFileIsRefused(@TempDir Path home) throws IOException {
        Path file = Files.writeString(home.resolve("content_repository"), "notes");

        assertThatThrownBy(onRealDisk(home)::start)
                .hasMessageContainingAll("nifi.content.repository.directory.default", "Make it a directory");
        assertThat(file).hasContent("notes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nifi.flowfile.repository.directory", "nifi.content.repository.directory.default"})
    void aSecondNodeOnOneOfTheDirectoriesIsRefusedAndTheFirstGoesOn(String property, @TempDir Path homes)
            throws IOException {
        Path home = homes.resolve("first");
        start(onRealDisk(home));
        List<byte[]> queued = Payloads.fill(node, "a", 3, KB);
        TestNode.Builder second = onRealDisk(homes.resolve("second"))
                .set(property, node.properties().getProperty(property));
        Map<Path, String> before = new ContentDirectory(home).fingerprints();

        assertThatThrownBy(second::start).hasMessageContainingAll(property, "Stop that NiFi");

        assertThat(new ContentDirectory(home).fingerprints()).isEqualTo(before);
        restart();
        assertSameContents(node.drain("a"), queued);
        node.close();
    }

    /** Leaves a journal that needs recovery, and a dead file that a start would remove. */
    private void leaveDataBehind() throws IOException {
        start(rig.node().segmentSize("1 KB").set(Settings.RESERVE, "0 B"));
        ingest("a", Payloads.of(KB));
        ingestAndDrop(Payloads.of(KB));
        rig.kill(node);
    }

    private void assertRefused(TestNode.Builder wrong, String property, String cure) throws IOException {
        ContentDirectory everything = new ContentDirectory(rig.home());
        Map<Path, String> before = everything.fingerprints();
        long changes = rig.disk().changes();

        assertThatThrownBy(wrong::start)
                .isInstanceOf(InvalidSettingException.class)
                .hasMessageContainingAll(property, cure);

        assertThat(rig.disk().changes()).isEqualTo(changes);
        assertThat(everything.fingerprints()).isEqualTo(before);
    }
}
