package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.config.ArchiveSettings;
import io.claimmanager.config.Settings;
import io.claimmanager.status.NodeStatus;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.util.NiFiProperties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The archive keeps to its limits, and gives way to writers. Each FlowFile here fills one file of a megabyte. */
class ArchiveSpaceTest extends NodeCase {
    @BeforeEach
    void makeTheVolumeSmall() throws IOException {
        rig.disk().setCapacity(100L * MB);
    }

    @Test
    void theUsagePercentageExpiresTheOldestFirst() throws IOException {
        start(limitedTo("30%"));

        List<Address> written = archive(40);

        assertThat(usedMegabytes()).isBetween(26L, 30L);
        assertThat(content().archived())
                .containsExactlyInAnyOrderElementsOf(
                        written.subList(40 - content().archived().size(), 40).stream()
                                .map(content()::archived)
                                .toList());
    }

    @Test
    void theCapHoldsWhateverRoomTheVolumeHas() throws IOException {
        start(limitedTo("90%").set(ArchiveSettings.MAX_SIZE, "5 MB"));

        List<Address> written = archive(12);

        assertThat(content().archived()).hasSize(5);
        assertThat(node.isAvailable(written.get(7))).isTrue();
        assertUnavailable(written.get(6));
    }

    @Test
    void theArchiveGivesWayToAWriterWithNoHelpFromBackgroundWork() throws IOException {
        start(limitedTo("90%"));
        archive(80);

        List<byte[]> queued = Payloads.fill(node, "a", 85, MB);

        assertSameContents(node.drain("a"), queued);
        assertThat(bulletins()).isEmpty();
    }

    @Test
    void theArchiveGivesWayAtStartUpBeforeItIsIndexed() throws IOException {
        start(limitedTo("90%"));
        archive(80);
        restart();

        List<byte[]> queued = Payloads.fill(node, "a", 60, MB);

        assertSameContents(node.drain("a"), queued);
    }

    @Test
    void aboveTheBackPressurePercentageWritersExpireTheArchiveThemselves() throws IOException {
        start(limitedTo("40%").set(NiFiProperties.CONTENT_ARCHIVE_BACK_PRESSURE_PERCENTAGE, "60%"));
        archive(30);

        Payloads.fill(node, "a", 25, MB);
        assertThat(content().archived()).hasSize(30);
        Payloads.fill(node, "a", 25, MB);

        assertThat(usedMegabytes()).isLessThanOrEqualTo(64);
    }

    @Test
    void aWriterNeedsNoArchivedFileThatWasDeletedByHand() throws IOException {
        start(limitedTo("90%"));
        archive(80);
        for (Path file : content().archived().subList(0, 40)) {
            Files.delete(file);
        }
        rig.disk().setForeignBytes(40L * MB);

        List<byte[]> queued = Payloads.fill(node, "a", 40, MB);

        assertSameContents(node.drain("a"), queued);
    }

    @Test
    void deadRangesKeptAsArchiveGiveWayBeforeAWriterIsRefused() throws IOException {
        start(limitedTo("90%"));
        new Sieve(80, KB, 1, MB).run(node);
        settle();
        assertThat(accounts().archived()).isEqualTo(80L * MB);

        for (int i = 0; i < 60; i++) {
            ingest("b", Payloads.of(MB));
            rig.scheduler().runNudged(); // no timer fires
        }

        assertThat(bulletins()).isEmpty();
    }

    @Test
    void theReserveRefusesNewDataUntilTheFlowHasDrained() throws IOException {
        start(limitedTo("90%").set(Settings.RESERVE, "60 MB"));
        List<byte[]> accepted = new ArrayList<>();

        assertThatThrownBy(() -> {
                    for (byte[] bytes : Payloads.many(60, MB)) {
                        ingest("a", bytes);
                        accepted.add(bytes);
                    }
                })
                .hasStackTraceContaining(Settings.RESERVE);

        assertThat(accepted).hasSizeBetween(36, 43);
        assertThat(status().health()).isEqualTo(NodeStatus.Health.DISK_FULL);
        assertSameContents(node.drain("a"), accepted);
        settle();
        ingest("a", Payloads.of(MB));
        assertThat(status().health()).isEqualTo(NodeStatus.Health.HEALTHY);
    }

    @Test
    void limitsFollowAVolumeThatGrowsOrShrinks() throws IOException {
        start(limitedTo("20%"));
        archive(25);
        assertThat(usedMegabytes()).isBetween(16L, 20L);

        rig.disk().setCapacity(300L * MB);
        archive(45);
        assertThat(usedMegabytes()).isBetween(50L, 60L);
        assertThat(status().containers().getFirst().reserve()).isEqualTo(12L * MB);

        rig.disk().setCapacity(100L * MB);
        rig.pass(Duration.ofMinutes(1));
        assertThat(usedMegabytes()).isBetween(16L, 20L);
    }

    private TestNode.Builder limitedTo(String usage) {
        return rig.node().segmentSize("1 MB").set(NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE, usage);
    }

    private List<Address> archive(int files) throws IOException {
        byte[] bytes = Payloads.of(MB);
        List<Address> written = new ArrayList<>();
        for (int i = 0; i < files; i++) {
            written.add(ingestAndDrop(bytes));
            rig.clock().advance(Duration.ofSeconds(1));
            rig.scheduler().elapse(Duration.ofSeconds(1));
        }
        settle();
        return written;
    }

    private long usedMegabytes() throws IOException {
        return rig.disk().allocatedBytes(rig.home()) / MB;
    }
}
