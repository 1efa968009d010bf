package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Empty writes, double closes, append, skip, mark and reset give exact bytes, while segments are being reclaimed. */
class StreamsTest extends NodeCase {
    private static final String[] QUEUES = {"a", "b", "c", "d"};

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
