package io.claimmanager.offline;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.config.Settings;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.StockGuard;
import io.claimmanager.layout.Containers;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.HostileDisk;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/**
 * One of our nodes with holes in two containers. Its survivors are in memory and in swap files, and include clones,
 * parts of other FlowFiles and empty ones.
 */
final class HoledNode implements AutoCloseable {
    static final int SEGMENTS = 3;

    final Rig rig;
    final HostileDisk disk;
    final TestNode running;
    final List<Address> dropped = new ArrayList<>();

    private final Random random;
    private final Map<String, List<Seen>> expected = new HashMap<>();

    /** All that a flow can tell of a FlowFile. */
    private record Seen(long id, Map<String, String> attributes, long entryDate, long lineage, ByteBuffer content) {
        Seen(FlowFile flowFile, byte[] content) {
            this(
                    flowFile.getId(),
                    Map.copyOf(flowFile.getAttributes()),
                    flowFile.getEntryDate(),
                    flowFile.getLineageStartDate(),
                    ByteBuffer.wrap(content));
        }
    }

    HoledNode(long seed) throws IOException {
        rig = new Rig(seed);
        disk = rig.disk();
        random = new Random(seed);
        running = ours().start();
        for (int i = 0; i < SEGMENTS; i++) {
            fillSegment();
            rig.pass(Duration.ofSeconds(8));
        }
        running.swapOut("a", 3);
        running.swapOut("b", 100);
        rig.pass(Duration.ofSeconds(20));
        assertThat(HoledSegments.list(new Containers(settings(), disk))).hasSize(SEGMENTS);

        byte[] last = bytes(500);
        expect("c", running.ingest("c", last).getFirst(), last);
    }

    TestNode.Builder ours() {
        return configure(rig.node());
    }

    TestNode.Builder stock() {
        return configure(TestNode.stock(rig.home()));
    }

    Settings settings() {
        return Settings.forHome(ours().properties(), rig.home());
    }

    Handover handover() {
        return new Handover(settings(), disk, rig.clock(), Progress.NONE);
    }

    boolean isGuarded() throws IOException {
        return new StockGuard(JournalDirectory.of(disk, settings().flowFileDirectory())).isUp();
    }

    List<Path> holedFiles() {
        return dropped.stream().map(running::file).distinct().toList();
    }

    List<Path> swapFiles() throws IOException {
        Path swap = settings().flowFileDirectory().resolve("swap");
        return disk.list(swap).stream().map(swap::resolve).toList();
    }

    long flowFiles() {
        return expected.values().stream().mapToLong(List::size).sum();
    }

    /** Starts stock, which must give out every survivor exactly, and nothing of what was reclaimed. */
    void assertStockHasEverything() throws IOException {
        try (TestNode stock = stock().start()) {
            for (Address address : dropped) {
                assertThat(stock.isAvailable(address)).isFalse();
                assertThat(stock.replay(address, "a")).isEmpty();
            }
            assertHasEverything(stock, "a", "b", "c");
        }
    }

    /** Reads these queues, which swaps them in, and leaves their FlowFiles queued. */
    void assertHasEverything(TestNode node, String... queues) {
        for (String queue : queues) {
            ProcessSession session = node.session(queue);
            List<Seen> seen = new ArrayList<>();
            for (FlowFile flowFile = session.get(); flowFile != null; flowFile = session.get()) {
                seen.add(new Seen(flowFile, TestNode.read(session, flowFile)));
            }
            session.rollback();
            assertThat(seen).as("queue %s", queue).containsExactlyInAnyOrderElementsOf(expected.get(queue));
        }
    }

    /** Returns how many different claims the FlowFiles of a queue have. */
    static int claims(TestNode node, String queue) {
        ProcessSession session = node.session(queue);
        Set<Object> claims = new HashSet<>();
        for (FlowFile flowFile = session.get(); flowFile != null; flowFile = session.get()) {
            if (flowFile.getSize() > 0) {
                claims.add(((FlowFileRecord) flowFile).getContentClaim());
            }
        }
        session.rollback();
        return claims.size();
    }

    @Override
    public void close() throws IOException {
        running.kill();
        rig.close();
    }

    private TestNode.Builder configure(TestNode.Builder node) {
        return node.archive(false)
                .queues("in", "a", "b", "c")
                .container("second", rig.home().resolve("second"));
    }

    /** Writes small, large, small, large, and keeps the small ones and two parts of the last. */
    private void fillSegment() {
        byte[][] contents = {bytes(1000), bytes(40_000), bytes(5000), bytes(60_000)};
        List<FlowFile> written = running.ingest("in", contents);
        ProcessSession session = running.session("in");
        for (FlowFile flowFile : session.get(contents.length)) {
            byte[] content =
                    contents[(int) (flowFile.getId() - written.getFirst().getId())];
            if (content.length < 10_000) {
                keep(session, session.clone(flowFile), "b", content);
                keep(session, flowFile, "a", content);
                continue;
            }
            if (content.length == 60_000) {
                for (int from : List.of(8192, 45_001)) {
                    byte[] part = new byte[700];
                    System.arraycopy(content, from, part, 0, part.length);
                    keep(session, session.clone(flowFile, from, part.length), "c", part);
                }
                keep(session, session.clone(flowFile, 30_000, 0), "b", new byte[0]);
            }
            dropped.add(Address.of(flowFile));
            session.remove(flowFile);
        }
        session.commit();
    }

    private void keep(ProcessSession session, FlowFile flowFile, String queue, byte[] content) {
        session.transfer(flowFile, TestNode.to(queue));
        expect(queue, flowFile, content);
    }

    private void expect(String queue, FlowFile flowFile, byte[] content) {
        expected.computeIfAbsent(queue, key -> new ArrayList<>()).add(new Seen(flowFile, content));
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
