package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Empty writes, double closes, append, skip, mark and reset give exact bytes, while segments are being reclaimed. */
class StreamsTest extends NodeCase {
    private static final String[] QUEUES = {"a", "b", "c", "d"};

    /** The first size fails as a buffer is written out, and the second in a write that bypasses the buffer. */
    @ParameterizedTest
    @ValueSource(ints = {KB, MB})
    void aWriteThatRunsOutOfMemoryMisplacesNoLaterContent(int pieceSize) throws IOException {
        start(rig.node().archive(false));
        List<byte[]> queued = new ArrayList<>(Payloads.fill(node, "a", 1, KB));
        rig.disk().on(Operation.WRITE).under(content().root()).after(1).times(1).run(file -> {
            throw new OutOfMemoryError("Cannot reserve direct buffer memory");
        });
        ProcessSession session = node.session();

        assertThatThrownBy(() -> session.write(session.create(), out -> {
                    for (byte[] piece : Payloads.many(MB / pieceSize, pieceSize)) {
                        out.write(piece);
                    }
                }))
                .isInstanceOf(OutOfMemoryError.class);
        session.rollback();
        queued.addAll(Payloads.fill(node, "a", 3, 10 * KB));

        assertSameContents(node.drain("a"), queued);
        assertNothingRemains();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1 B", "50 KB", "8 MB"})
    void manyThreadsMatchAByteExactModel(String segmentSize) throws Exception {
        start(rig.node().archive(false).segmentSize(segmentSize).queues(QUEUES));
        Map<String, RandomWork> workers = new TreeMap<>();
        for (String queue : QUEUES) {
            workers.put(queue, new RandomWork(node, queue, (queue + segmentSize).hashCode(), 100));
        }

        alongside(List.copyOf(workers.values()));
        settle();

        workers.forEach((queue, worker) -> assertSameContents(node.drain(queue), worker.contents()));
        assertNothingRemains();
        assertThat(bulletins()).isEmpty();
    }
}
