package io.claimmanager.benchmarks.suite;

import static java.nio.file.StandardOpenOption.WRITE;

import io.claimmanager.benchmarks.driver.Driver;
import io.claimmanager.benchmarks.driver.Load;
import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.benchmarks.run.Trial;
import io.claimmanager.harness.Unchecked.Action;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.HdrHistogram.Histogram;
import org.apache.nifi.controller.repository.FlowFileRecord;

/** The trials with large FlowFiles. */
final class LargeTrials {

    static final String DISK = "MB/s of the disk";
    static final String INGESTED = "MB/s ingested";
    static final String REWRITTEN = "MB/s rewritten";
    static final String MEDIAN = "median ms";
    static final String P99 = "p99 ms";
    static final String LONGEST = "longest ms";

    private static final int MB = 1 << 20;
    private static final ByteBuffer BLOCK = randomBlock();
    private static final Duration PACE = Duration.ofMillis(10);

    private LargeTrials() {}

    /** Ingests FlowFiles, between two runs of as many plain files that are each synced. Then rewrites them. */
    record Rate(int count, int megabytes) implements Trial {
        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException {
            try (TestNode node = settings.start()) {
                Path plain = Files.createDirectory(node.contentDirectory().resolveSibling("plain"));
                Action plainFile = () -> writeAndSync(Files.createTempFile(plain, "", ""));
                double diskBefore = rate(plain, plainFile);
                Driver driver = new Driver(node);
                List<FlowFileRecord> flowFiles = new ArrayList<>();
                double ingested = rate(plain, () -> flowFiles.addAll(driver.ingest(1, (long) megabytes * MB)));
                double disk = Math.max(diskBefore, rate(plain, plainFile));
                double rewritten =
                        rate(plain, () -> flowFiles.addAll(driver.rewrite(List.of(flowFiles.removeFirst()))));
                driver.drop(flowFiles, 1);
                return Map.of(DISK, disk, INGESTED, ingested, REWRITTEN, rewritten);
            }
        }

        private double rate(Path scratch, Action oneFile) throws IOException {
            Machine.flushDisks();
            double seconds = 0;
            for (int i = 0; i < count; i++) {
                Machine.touchMemory(scratch, 2L * megabytes * MB);
                seconds += Stopwatch.secondsFor(oneFile);
            }
            return (double) count * megabytes / seconds;
        }

        private void writeAndSync(Path file) throws IOException {
            try (FileChannel out = FileChannel.open(file, WRITE)) {
                for (int i = 0; i < megabytes; i++) {
                    for (ByteBuffer block = BLOCK.duplicate(); block.hasRemaining(); ) {
                        out.write(block);
                    }
                }
                out.force(false);
            }
        }
    }

    /**
     * Times small ingest commits, one due every 10 ms, beside a thread that ingests large FlowFiles without a pause.
     * A slow commit also counts against those that it kept waiting.
     */
    record Latency(int megabytes, Duration window) implements Trial {
        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException, InterruptedException {
            Histogram nanos = new Histogram(3);
            List<FlowFileRecord> small = new ArrayList<>();
            try (TestNode node = settings.start();
                    Load load = new Load()) {
                Machine.flushDisks();
                Driver writer = new Driver(node);
                load.start(() -> writer.ingest(1, (long) megabytes * MB));
                Driver source = new Driver(node);
                for (long end = System.nanoTime() + window.toNanos(); System.nanoTime() - end < 0; ) {
                    long start = System.nanoTime();
                    small.addAll(source.ingest(1, 1 << 10));
                    long took = System.nanoTime() - start;
                    nanos.recordValueWithExpectedInterval(took, PACE.toNanos());
                    Thread.sleep(PACE.minusNanos(took));
                }
                source.drop(small, 0);
            }
            return Map.of(
                    MEDIAN, nanos.getValueAtPercentile(50) / 1e6,
                    P99, nanos.getValueAtPercentile(99) / 1e6,
                    LONGEST, nanos.getMaxValue() / 1e6);
        }
    }

    private static ByteBuffer randomBlock() {
        byte[] bytes = new byte[MB];
        new Random(1).nextBytes(bytes);
        return ByteBuffer.allocateDirect(MB).put(bytes).flip();
    }
}
