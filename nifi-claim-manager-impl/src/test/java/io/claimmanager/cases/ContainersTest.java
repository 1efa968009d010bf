package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.disk.Disk;
import io.claimmanager.testkit.TestNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.ResourceClaimReference;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.flowfile.FlowFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several containers, what NiFi's diagnostics ask of them, and purging them. */
class ContainersTest extends NodeCase {
    private ContentDirectory second;

    @BeforeEach
    void startWithTwoContainers() throws IOException {
        second = new ContentDirectory(rig.home().resolve("second"));
        start(twoContainers());
    }

    @Test
    void contentIsSpreadOverContainersAndArchivedAndExpiredInEach() throws IOException {
        List<byte[]> queued = Payloads.fill(node, "a", 20, 50 * KB);
        assertThat(content().active()).hasSize(10);
        assertThat(second.active()).hasSize(10);

        restart();
        assertSameContents(node.drain("a"), queued);
        settle();
        assertThat(content().archived()).hasSize(10);
        assertThat(second.archived()).hasSize(10);

        rig.pass(PAST_RETENTION);
        assertThat(rig.disk().allocatedBytes(second.root())).isLessThanOrEqualTo(Disk.BLOCK);
        assertThat(rig.disk().allocatedBytes(content().root())).isLessThanOrEqualTo(Disk.BLOCK);
    }

    @Test
    void containersShareTheLoadAlsoWhenSparesAreMadeAhead() throws IOException {
        for (int i = 0; i < 100; i++) {
            ingest("a", Payloads.of(50 * KB));
            rig.scheduler().runNudged();
        }
        settle();

        assertThat(second.active()).hasSizeBetween(35, 65);
    }

    @Test
    void aContainerCanBeAddedAndAnUnusedOneRemoved() throws IOException {
        start(rig.node());
        List<byte[]> queued = Payloads.fill(node, "a", 3, KB);

        start(twoContainers().container("third", rig.home().resolve("third")));

        assertThat(node.content().getContainerNames()).containsExactlyInAnyOrder("default", "second", "third");
        assertSameContents(node.drain("a"), queued);
        assertThat(bulletins()).isEmpty();
    }

    @Test
    void removingAContainerThatQueuedFlowFilesNeedIsRefused() throws IOException {
        List<byte[]> queued = Payloads.fill(node, "a", 4, 50 * KB);

        assertThatThrownBy(() -> start(rig.node()))
                .hasMessageContainingAll("nifi.content.repository.directory.second", "Put that line back");

        start(twoContainers());
        assertSameContents(node.drain("a"), queued);
    }

    @Test
    void containersWhoseDirectoriesWereExchangedAreRefused() throws IOException {
        List<byte[]> queued = Payloads.fill(node, "a", 4, 50 * KB);
        TestNode.Builder exchanged =
                twoContainers().container("second", content().root()).container("default", second.root());

        assertThatThrownBy(() -> start(exchanged))
                .hasMessageContainingAll(
                        "holds the content of", "nifi.content.repository.directory.", "Check the mounts");

        start(twoContainers());
        assertSameContents(node.drain("a"), queued);
    }

    @Test
    void diagnosticsGiveEachVolumesSize() throws IOException {
        rig.disk().setCapacity(100L * MB);
        long usable = rig.disk().volume(rig.home()).usable();

        assertThat(node.content().getContainerCapacity("second")).isEqualTo(100L * MB);
        assertThat(node.content().getContainerUsableSpace("second")).isEqualTo(usable);
        assertThat(node.content().getContainerFileStoreName("second"))
                .isEqualTo(Files.getFileStore(rig.home()).name());
        assertThat(node.flowFiles().getStorageCapacity()).isEqualTo(100L * MB);
        assertThat(node.flowFiles().getUsableStorageSpace()).isEqualTo(usable);
        assertThatThrownBy(() -> node.content().getContainerCapacity("absent"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("absent");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void diagnosticsNameEachActiveFileAndWhoRefersToIt(boolean restarted) throws IOException {
        FlowFile inMemory = node.ingest("a", Payloads.of(50 * KB)).getFirst();
        FlowFile swapped = node.ingest("b", Payloads.of(50 * KB)).getFirst();
        node.swapOut("b", 1);
        ingestAndDrop(Payloads.of(50 * KB));
        if (restarted) {
            restart();
        }
        settle();

        assertThat(node.content().isActiveResourceClaimsSupported()).isTrue();
        assertThat(node.content().getActiveResourceClaims("default")).containsExactly(fileOf(inMemory));
        assertThat(node.content().getActiveResourceClaims("second")).containsExactly(fileOf(swapped));
        assertThat(node.content().size(fileOf(swapped))).isEqualTo(50 * KB);
        assertThat(referencesTo(inMemory)).singleElement().satisfies(reference -> {
            assertThat(reference.isSwappedOut()).isFalse();
            assertThat(reference.getQueueIdentifier()).isEqualTo(node.queue("a").getIdentifier());
            assertThat(reference.getFlowFileUuid()).isEqualTo(inMemory.getAttribute("uuid"));
        });
        assertThat(referencesTo(swapped)).singleElement().satisfies(reference -> {
            assertThat(reference.isSwappedOut()).isTrue();
            assertThat(reference.getQueueIdentifier()).isEqualTo(node.queue("b").getIdentifier());
            assertThat(Path.of(reference.getSwapLocation())).exists();
        });

        dropAll("b");
        assertThat(node.flowFiles().findResourceClaimReferences(Set.of(fileOf(swapped)), node.swapManager()))
                .isEmpty();
    }

    @Test
    void purgeForgetsFilesCountsAndQueuesAndLeavesAWorkingRepository() throws IOException {
        ingestAndDrop(Payloads.of(50 * KB));
        settle();
        ingestAndDrop(Payloads.of(50 * KB));
        sealAndRelease();
        ingestAndDrop(Payloads.of(50 * KB));
        ContentClaim counted = node.content().create(false);
        node.content().importFrom(new ByteArrayInputStream(Payloads.of(KB)), counted);

        node.content().purge();

        for (ContentDirectory container : List.of(content(), second)) {
            assertThat(container.active()).isEmpty();
            assertThat(container.archived()).isEmpty();
        }
        assertThat(node.content().getClaimantCount(counted)).isZero();
        assertThat(status().reclaiming().awaitingSync()).isZero();
        assertThat(status().reclaiming().awaitingDeletion()).isZero();
        assertThat(accounts().archived()).isZero();
        List<byte[]> after = Payloads.fill(node, "a", 4, 50 * KB);
        settle();
        rig.cutPower(node);
        restart();
        assertSameContents(node.drain("a"), after);
    }

    private TestNode.Builder twoContainers() {
        return rig.node().segmentSize("50 KB").container("second", second.root());
    }

    private Set<ResourceClaimReference> referencesTo(FlowFile flowFile) throws IOException {
        Map<ResourceClaim, Set<ResourceClaimReference>> found =
                node.flowFiles().findResourceClaimReferences(Set.of(fileOf(flowFile)), node.swapManager());
        assertThat(found).containsOnlyKeys(fileOf(flowFile));
        return found.get(fileOf(flowFile));
    }

    private static ResourceClaim fileOf(FlowFile flowFile) {
        return ((FlowFileRecord) flowFile).getContentClaim().getResourceClaim();
    }
}
