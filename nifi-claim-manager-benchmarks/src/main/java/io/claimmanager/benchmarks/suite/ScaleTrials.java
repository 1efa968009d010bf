package io.claimmanager.benchmarks.suite;

import io.claimmanager.DurableFlowFileRepository;
import io.claimmanager.benchmarks.driver.Driver;
import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.benchmarks.run.Trial;
import io.claimmanager.harness.Wait;
import io.claimmanager.layout.Container;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.nifi.util.NiFiProperties;

/** The trials with very many files or FlowFiles. */
final class ScaleTrials {

    static final String FIRST_WRITE = "ms to the first write";
    static final String INDEXED = "s to a full index";
    static final String HEAP = "MB of heap";
    static final String HEAP_RECOVERED = "MB of heap after a restart";
    static final String FILL = "s to fill";
    static final String START = "s to start";
    static final String DRAIN = "s to drain";

    static final int QUEUED_SIZE = 100;

    private static final int ARCHIVED_SIZE = 4096;
    private static final double MB = 1 << 20;

    private ScaleTrials() {}

    /**
     * Starts a node on a prepared container and commits one FlowFile. Contenders share the container, which takes
     * long to make, and each keeps its own FlowFile repository beside it.
     */
    record FirstWrite(String directory, int archived, Duration budget) implements Trial {

        /** Makes the archived files, as young as they can be, and sparse. */
        void prepare() throws IOException {
            long now = System.currentTimeMillis();
            for (int section = 0; section < SegmentAddress.SECTIONS; section++) {
                Path archive = Files.createDirectories(
                        container().resolve(String.valueOf(section)).resolve(Container.ARCHIVE));
                for (int number = section; number < archived; number += SegmentAddress.SECTIONS) {
                    String name = (now - archived + number) + "-" + number;
                    try (RandomAccessFile file =
                            new RandomAccessFile(archive.resolve(name).toFile(), "rw")) {
                        file.setLength(ARCHIVED_SIZE);
                    }
                }
            }
        }

        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException {
            String repository = settings.properties().getProperty(NiFiProperties.FLOWFILE_REPOSITORY_IMPLEMENTATION);
            settings.container("default", container())
                    .set(
                            NiFiProperties.FLOWFILE_REPOSITORY_DIRECTORY,
                            Path.of(directory, repository).toString());
            Stopwatch watch = new Stopwatch(budget);
            watch.repeat(() -> {
                try (TestNode node = watch.time(FIRST_WRITE, () -> startAndWrite(settings))) {
                    new Driver(node).drain(1);
                }
            });
            Map<String, Double> readings = new HashMap<>(watch.millis());
            long before = Machine.liveHeap();
            try (TestNode node = settings.start()) {
                if (node.flowFiles() instanceof DurableFlowFileRepository ours) {
                    readings.put(INDEXED, Stopwatch.secondsFor(() -> awaitIndex(ours)));
                    readings.put(HEAP, (Machine.liveHeap() - before) / MB);
                }
            }
            return readings;
        }

        private static TestNode startAndWrite(TestNode.Builder settings) throws IOException {
            TestNode node = settings.start();
            new Driver(node).fill(1, QUEUED_SIZE);
            return node;
        }

        private void awaitIndex(DurableFlowFileRepository ours) {
            Wait.until(
                    "the archive is indexed",
                    () -> ours.status().containers().getFirst().accounts().archived(),
                    bytes -> bytes >= (long) archived * ARCHIVED_SIZE);
        }

        private Path container() {
            return Path.of(directory, "content");
        }
    }

    /** Fills one queue far past NiFi's swap threshold, restarts, and drains it. */
    record Backlog(int count) implements Trial {
        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException {
            Map<String, Double> readings = new HashMap<>();
            long before = Machine.liveHeap();
            fill(settings, before, readings);
            Machine.flushDisks();
            long start = System.nanoTime();
            try (TestNode node = settings.start()) {
                readings.put(START, (System.nanoTime() - start) / 1e9);
                readings.put(HEAP_RECOVERED, (Machine.liveHeap() - before) / MB);
                readings.put(DRAIN, Stopwatch.secondsFor(() -> new Driver(node).drain(count)));
            }
            return readings;
        }

        private void fill(TestNode.Builder settings, long heapBefore, Map<String, Double> readings) throws IOException {
            try (TestNode node = settings.start()) {
                readings.put(FILL, Stopwatch.secondsFor(() -> new Driver(node).fill(count, QUEUED_SIZE)));
                node.checkpoint();
                readings.put(HEAP, (Machine.liveHeap() - heapBefore) / MB);
            }
        }
    }
}
