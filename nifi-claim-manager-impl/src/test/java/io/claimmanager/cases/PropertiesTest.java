package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.claimmanager.config.ArchiveSettings;
import io.claimmanager.config.Settings;
import io.claimmanager.testkit.Address;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.util.NiFiProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** NiFi's properties keep their meaning, in any spelling that NiFi accepts. */
class PropertiesTest extends NodeCase {
    @ParameterizedTest
    @CsvSource({"0 B, 12", "10 KB, 12", "'30kb ', 4", "50 KB, 3", "1 MB, 1", "1 GB, 1"})
    void aFileTakesFlowFilesUntilItReachesTheAppendableSize(String size, int files) throws IOException {
        start(rig.node().segmentSize(size));

        List<byte[]> queued = Payloads.fill(node, "a", 12, 10 * KB);

        assertThat(content().active()).hasSize(files);
        assertSameContents(node.drain("a"), queued);
    }

    @ParameterizedTest
    @CsvSource({
        "nifi.flowfile.repository.always.sync, true, true",
        "nifi.content.repository.always.sync, TRUE, true",
        "nifi.content.repository.always.sync, false, false"
    })
    void eitherAlwaysSyncMakesEveryCommitDurable(String property, String value, boolean durable) throws IOException {
        start(rig.node().durability("periodic").set(property, value));
        byte[] bytes = Payloads.of(KB);
        ingest("a", bytes);
        settle();
        ProcessSession session = node.session("a");
        session.transfer(session.write(session.get(), InputStream::transferTo), to("b"));
        session.commit();

        rig.kill(node);
        rig.disk().restartWithOnlyWhatWasSynced();
        restart();

        assertThat(node.drain(durable ? "b" : "a")).containsExactly(bytes);
    }

    @Test
    void theCheckpointIntervalSaysWhenTheJournalIsReplaced() throws IOException {
        start(rig.node().set(NiFiProperties.FLOWFILE_REPOSITORY_CHECKPOINT_INTERVAL, "2 mins"));
        ingest("a", Payloads.of(KB));
        Path journals = node.flowFileDirectory().resolve("journals");
        List<String> first = rig.disk().list(journals);

        rig.pass(Duration.ofSeconds(118));
        assertThat(rig.disk().list(journals)).isEqualTo(first);
        rig.pass(Duration.ofSeconds(2));
        assertThat(rig.disk().list(journals)).hasSize(1).isNotEqualTo(first);
    }

    @Test
    void theCleanupFrequencySaysWhenExpiredFilesGo() throws IOException {
        start(rig.node()
                .set(NiFiProperties.CONTENT_ARCHIVE_MAX_RETENTION_PERIOD, "30 secs")
                .set(NiFiProperties.CONTENT_ARCHIVE_CLEANUP_FREQUENCY, "5 mins"));
        ingestAndDrop(Payloads.of(KB));
        settle();

        rig.pass(Duration.ofMinutes(4));
        assertThat(content().archived()).hasSize(1);
        rig.pass(Duration.ofMinutes(1));
        assertThat(content().archived()).isEmpty();
    }

    @Test
    void withNoRetentionPeriodOnlySpaceExpiresTheArchive() throws IOException {
        start(rig.node().set(NiFiProperties.CONTENT_ARCHIVE_MAX_RETENTION_PERIOD, null));
        ingestAndDrop(Payloads.of(KB));
        settle();

        rig.pass(Duration.ofDays(1000));

        assertThat(content().archived()).hasSize(1);
    }

    @Test
    void turningTheArchiveOffArchivesNothingMore() throws IOException {
        start(rig.node());
        Address earlier = ingestAndDrop(Payloads.of(KB));
        settle();

        start(rig.node().archive(false));
        ingestAndDrop(Payloads.of(KB));

        assertNothingRemains();
        assertThat(content().archived()).containsExactly(content().archived(earlier));
    }

    @Test
    void theSettingsThatKubernetesOperatorsShipWork() throws IOException {
        start(rig.node()
                .segmentSize("1 MB")
                .set(NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE, "50%")
                .set(NiFiProperties.CONTENT_ARCHIVE_MAX_RETENTION_PERIOD, "3 days")
                .set(NiFiProperties.FLOWFILE_REPOSITORY_CHECKPOINT_INTERVAL, "2 mins")
                .set("nifi.content.claim.max.flow.files", "100")
                .set("nifi.flowfile.repository.partitions", "256")
                .set(
                        "nifi.flowfile.repository.wal.implementation",
                        "org.apache.nifi.wali.SequentialAccessWriteAheadLog")
                .set("nifi.swap.manager.implementation", "org.apache.nifi.controller.FileSystemSwapManager")
                .set("nifi.swap.in.period", "5 sec"));
        List<byte[]> queued = Payloads.fill(node, "a", 300, 10 * KB);
        restart();
        assertSameContents(node.drain("a"), queued);

        rig.pass(Duration.ofHours(71));
        assertThat(content().archived()).hasSize(3);
        rig.pass(Duration.ofHours(2));
        assertThat(content().archived()).isEmpty();
        assertThat(bulletins()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource
    void valuesAreAcceptedAsUsersTypeThem(String property, String typed, String plain) {
        assertThat(Settings.forNode(rig.node().set(property, typed).properties()))
                .isEqualTo(Settings.forNode(rig.node().set(property, plain).properties()));
    }

    static Stream<Arguments> valuesAreAcceptedAsUsersTypeThem() {
        return Stream.of(
                arguments(
                        NiFiProperties.CONTENT_REPOSITORY_IMPLEMENTATION,
                        Settings.CONTENT_REPOSITORY + " \t",
                        Settings.CONTENT_REPOSITORY),
                arguments(Settings.DURABILITY, "Every-Commit ", "every-commit"),
                arguments(Settings.DURABILITY, " ", null),
                arguments(Settings.RESERVE, "1gb ", "1073741824 B"),
                arguments(Settings.RECLAIMERS, " 4 ", "4"),
                arguments(Settings.SEGMENT_IDLE_TIME, "0.5 Secs", "500 millis"),
                arguments(Settings.RECONCILE_INTERVAL, "1h", "60 mins"),
                arguments(ArchiveSettings.MAX_SIZE, "1.5 GB", "1536 MB"),
                arguments(NiFiProperties.MAX_APPENDABLE_CLAIM_SIZE, "8mb", "8192 KB"),
                arguments(NiFiProperties.FLOWFILE_REPOSITORY_CHECKPOINT_INTERVAL, "20 SECONDS ", "20 secs"),
                arguments(NiFiProperties.CONTENT_ARCHIVE_ENABLED, "True ", "true"),
                arguments(NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE, "50% ", "50%"),
                arguments(NiFiProperties.CONTENT_ARCHIVE_MAX_RETENTION_PERIOD, "1 week", "168 hours"),
                arguments(NiFiProperties.CONTENT_ARCHIVE_BACK_PRESSURE_PERCENTAGE, "", null),
                arguments(
                        NiFiProperties.FLOWFILE_REPOSITORY_DIRECTORY,
                        "./flowfile_repository/ ",
                        "flowfile_repository"));
    }
}
