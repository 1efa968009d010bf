package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.claimmanager.testkit.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An operator can go from NiFi's own repositories to ours and back by editing two properties. */
class SwitchingTest extends NodeCase {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void fullQueuesSwapFilesAndTheArchiveSurviveBothWays(boolean stockCheckpointed) throws IOException {
        Map<Address, byte[]> archived = new HashMap<>();
        List<byte[]> swapping = new ArrayList<>();
        List<byte[]> shared = new ArrayList<>();

        start(stock(rig.home()));
        Path archivedByStock = dropOne(archived);
        node.checkpoint();
        await().until(() -> Files.exists(archivedByStock));
        queueMore(swapping, shared);
        if (stockCheckpointed) {
            node.checkpoint();
        }

        start(rig.node());
        settle();
        assertThat(queued("a")).isEqualTo(swapping.size());
        assertSameContents(node.drain("b"), shared);
        assertDownloads(archived);
        Path archivedByUs = dropOne(archived);
        settle();
        assertThat(archivedByUs).exists();
        shared.clear();
        queueMore(swapping, shared);
        settle();
        assertThat(bulletins()).isEmpty();

        start(stock(rig.home()));
        assertThat(node.swapManager().recoverSwapLocations(node.queue("a"), null))
                .hasSize(2);
        assertSameContents(node.drain("a"), swapping);
        assertSameContents(peek("b"), shared);
        assertDownloads(archived);

        start(rig.node());
        assertThat(queued("a")).isZero();
        assertSameContents(node.drain("b"), shared);
        assertNothingRemains();
        assertThat(bulletins()).isEmpty();
    }

    @Test
    void attributesAndLineageSurviveBothWays() throws IOException {
        start(stock(rig.home()));
        FlowFile first = ingestWith("größe", "\u65e5\u672c \ud83d\ude00\n\0");
        start(rig.node());
        FlowFile second = ingestWith("long", "x".repeat(100_000));
        start(stock(rig.home()));

        List<FlowFile> recovered = new ArrayList<>(node.session("a").get(3));
        recovered.sort(Comparator.comparingLong(FlowFile::getId));
        assertThat(recovered.stream().map(SwitchingTest::describe)).containsExactly(describe(first), describe(second));
    }

    @Test
    void stockReplaysOurJournalAfterAKill() throws IOException {
        start(rig.node());
        List<byte[]> queued = Payloads.fill(node, "a", 30, 5 * KB);
        node.swapOut("a", 10);
        ingestAndDrop(Payloads.of(KB));
        rig.kill(node);

        start(stock(rig.home()));

        assertSameContents(node.drain("a"), queued);
        assertThat(queued("c")).isZero();
    }

    @Test
    void stockReplaysOurSwappingInAfterAKill() throws IOException {
        start(rig.node());
        List<byte[]> queued = Payloads.fill(node, "a", 30, 5 * KB);
        node.swapOut("a", 30);
        String location =
                node.swapManager().recoverSwapLocations(node.queue("a"), null).getFirst();
        node.swapManager().swapIn(location, node.queue("a"));
        rig.kill(node);

        start(stock(rig.home()));

        assertThat(node.flowFiles()
                        .isValidSwapLocationSuffix(
                                Path.of(location).getFileName().toString()))
                .isFalse();
        assertSameContents(node.drain("a"), queued);
    }

    private FlowFile ingestWith(String name, String value) {
        ProcessSession session = node.session();
        FlowFile flowFile = session.putAttribute(session.create(), name, value);
        session.transfer(flowFile, to("a"));
        session.commit();
        return flowFile;
    }

    private static List<Object> describe(FlowFile flowFile) {
        return List.of(
                flowFile.getId(),
                flowFile.getAttributes(),
                flowFile.getEntryDate(),
                flowFile.getLineageStartDate(),
                flowFile.getLineageStartIndex());
    }

    /** Returns where the dropped content will be archived. */
    private Path dropOne(Map<Address, byte[]> archived) {
        byte[] bytes = Payloads.of(100 * KB);
        Address address = ingestAndDrop(bytes);
        archived.put(address, bytes);
        return content().archived(address);
    }

    /** Fills two queues, swaps part of the first out, and has the second hold slices of one FlowFile. */
    private void queueMore(List<byte[]> swapping, List<byte[]> slices) throws IOException {
        swapping.addAll(Payloads.fill(node, "a", 200, 2 * KB));
        node.swapOut("a", 100);
        byte[] whole = Payloads.of(10 * KB);
        ingest("c", whole);
        ProcessSession session = node.session("c");
        FlowFile parent = session.get();
        for (int from = 0; from < whole.length; from += KB) {
            session.transfer(session.clone(parent, from, KB), to("b"));
            slices.add(Arrays.copyOfRange(whole, from, from + KB));
        }
        session.remove(parent);
        session.commit();
    }

    private void assertDownloads(Map<Address, byte[]> archived) throws IOException {
        for (Map.Entry<Address, byte[]> dropped : archived.entrySet()) {
            assertThat(node.isAvailable(dropped.getKey())).isTrue();
            assertThat(node.download(dropped.getKey())).isEqualTo(dropped.getValue());
        }
    }
}
