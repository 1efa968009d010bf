package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Queues survive restarts, also while they are swapped out or missing from the flow. */
class RestartTest extends NodeCase {
    private static final String RETAIN_ORPHANS = "nifi.flowfile.repository.retain.orphaned.flowfiles";

    @Test
    void fiftyThousandFlowFilesSurviveTwoRestartsWhileSwappedOut() throws IOException {
        start(rig.node().archive(false).segmentSize("100 KB"));
        List<byte[]> queued = Payloads.fill(node, "a", 50_000, 20);
        assertThat(node.swapManager().recoverSwapLocations(node.queue("a"), null))
                .hasSizeGreaterThan(1);

        rig.kill(node); // so that only the journal knows the swap files
        restart();
        ingestAndDrop(Payloads.of(KB));
        settle();
        restart();
        settle();

        assertSameContents(node.drain("a"), queued);
        assertNothingRemains();
        assertThat(node.flowFileDirectory().resolve("swap")).isEmptyDirectory();
        restart();
        assertThat(queued("a")).isZero();
    }

    @Test
    void contentOutlivesAStartWithAnEmptyFlow() throws IOException {
        List<byte[]> queued = queueSomeAndSwapOutHalf();

        start(rig.node().archive(false).queues());
        rig.pass(PAST_RETENTION);
        assertThat(bulletins()).singleElement().asString().contains("20 FlowFiles", "kept", RETAIN_ORPHANS);
        assertThat(node.flowFiles().findQueuesWithFlowFiles(node.swapManager())).hasSize(1);
        assertThat(node.flowFiles().findOrphanedResourceClaims())
                .hasSameSizeAs(content().active());

        start(rig.node().archive(false));
        assertSameContents(node.drain("a"), queued);
        assertNothingRemains();
    }

    @Test
    void orphansAndTheirContentGoWhenTheOperatorSaysSo() throws IOException {
        queueSomeAndSwapOutHalf();
        byte[] kept = Payloads.of(KB);
        ingest("b", kept);

        start(rig.node().archive(false).queues("b").set(RETAIN_ORPHANS, "false"));
        assertThat(bulletins()).singleElement().asString().contains("20 FlowFiles", "dropped", RETAIN_ORPHANS);
        assertThat(node.flowFiles().findOrphanedResourceClaims()).isEmpty();
        assertThat(node.drain("b")).containsExactly(kept);
        assertNothingRemains();

        start(rig.node().archive(false));
        assertThat(queued("a")).isZero();
        assertThat(node.flowFileDirectory().resolve("swap")).isEmptyDirectory();
    }

    @Test
    void anOrphanSurvivesTheTrimmingOfItsNeighbour() throws IOException {
        start(rig.node().archive(false));
        List<byte[]> orphans = new ArrayList<>(Payloads.fill(node, "a", 1, 20 * KB));
        ingest("b", Payloads.of(MB));
        orphans.addAll(Payloads.fill(node, "a", 1, 20 * KB));
        node.swapOut("a", 1);

        start(rig.node().archive(false).queues("b"));
        dropAll("b");
        settle();

        start(rig.node().archive(false));
        assertSameContents(node.drain("a"), orphans);
    }

    @Test
    void noIdentifierIsUsedTwiceThoughTheHighestIsInASwappedOutOrphan() throws IOException {
        start(rig.node());
        long highest =
                node.ingest("a", Payloads.of(1), Payloads.of(1)).getLast().getId();
        node.swapOut("a", 2);

        start(rig.node().queues("b"));

        assertThat(node.ingest("b", Payloads.of(1)).getFirst().getId()).isGreaterThan(highest);
    }

    private List<byte[]> queueSomeAndSwapOutHalf() throws IOException {
        start(rig.node().archive(false).segmentSize("50 KB"));
        List<byte[]> queued = Payloads.fill(node, "a", 20, 10 * KB);
        node.swapOut("a", 10);
        return queued;
    }
}
