package io.claimmanager.benchmarks.suite;

import io.claimmanager.benchmarks.driver.Driver;
import io.claimmanager.benchmarks.driver.Payload;
import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.benchmarks.run.Trial;
import io.claimmanager.harness.Wait;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.TestNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileRecord;

/** Trials of what NiFi itself does with queued FlowFiles. */
final class QueueFeatures {

    private static final String SWAP_OUT = "Swap out";
    private static final String SWAP_IN = "Swap in";
    private static final String CHECKPOINT = "Checkpoint";
    private static final String START = "Start up";
    private static final String REPLAY = "Replay from the archive";
    static final String HEAP_INGESTED = "bytes each after ingest";
    static final String HEAP_RECOVERED = "bytes each after a restart";

    private static final int SMALL_CONTENT = 700;

    private QueueFeatures() {}

    /** Moves the same FlowFiles to a swap file and back, through NiFi's swap manager. */
    record Swap(int count, Duration budget) implements Trial {
        static final List<String> OPERATIONS = List.of(SWAP_OUT, SWAP_IN);

        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException {
            Stopwatch watch = new Stopwatch(budget);
            try (TestNode node = settings.start()) {
                Driver driver = new Driver(node);
                FlowFileQueue queue = node.queue(Driver.INGESTED);
                List<FlowFileRecord> flowFiles = new ArrayList<>(driver.ingest(count, SMALL_CONTENT));
                watch.repeat(() -> {
                    String location =
                            watch.time(SWAP_OUT, () -> node.swapManager().swapOut(flowFiles, queue, null));
                    flowFiles.clear();
                    flowFiles.addAll(
                            watch.time(SWAP_IN, () -> node.swapManager().swapIn(location, queue))
                                    .getFlowFiles());
                });
                queue.putAll(flowFiles);
                driver.drain(count);
            }
            return watch.millis();
        }
    }

    /** Checkpoints a node with FlowFiles in memory, and starts it from that checkpoint. */
    record Restart(int count, Duration budget) implements Trial {
        static final List<String> OPERATIONS = List.of(CHECKPOINT, START);

        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException {
            Stopwatch watch = new Stopwatch(budget);
            try (TestNode node = settings.swapThreshold(Integer.MAX_VALUE).start()) {
                Driver driver = new Driver(node);
                driver.fill(count, SMALL_CONTENT);
                watch.repeat(() -> {
                    driver.cycle(1, SMALL_CONTENT); // a checkpoint with nothing new is skipped
                    watch.time(CHECKPOINT, () -> {
                        node.checkpoint();
                        return node;
                    });
                });
            }
            watch.repeat(() -> watch.time(START, settings::start).close());
            try (TestNode node = settings.start()) {
                new Driver(node).drain(count);
            }
            return watch.millis();
        }
    }

    /** Replays each of some dropped FlowFiles once. A restart sends their files to the archive without a wait. */
    record Replay(int count, int size) implements Trial {
        static final List<String> OPERATIONS = List.of(REPLAY);

        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException {
            List<FlowFileRecord> dropped;
            try (TestNode node = settings.start()) {
                Driver driver = new Driver(node);
                dropped = driver.ingest(count, size);
                driver.drop(dropped, 0);
                node.checkpoint();
            }
            List<Address> addresses = dropped.stream().map(Address::of).toList();
            try (TestNode node = settings.start()) {
                Wait.until(
                        "the content is archived",
                        () -> addresses.stream().map(node::file).noneMatch(Files::exists));
                Machine.flushDisks();
                double seconds = Stopwatch.secondsFor(() -> {
                    for (Address address : addresses) {
                        if (node.replay(address, Driver.INGESTED).isEmpty()) {
                            throw new IOException("The replay of " + address + " was refused");
                        }
                    }
                });
                for (FlowFileRecord flowFile : dropped) {
                    Payload.of(flowFile.getId(), 0, size)
                            .check(new ByteArrayInputStream(node.download(Address.of(flowFile))));
                }
                return Map.of(REPLAY, seconds * 1000 / count);
            }
        }
    }

    /**
     * Weighs queued FlowFiles: all that they add to the live heap, NiFi's own record and attributes included. It needs
     * a JVM of its own, because what an earlier trial left alive would count as the weight of an empty node.
     */
    record Heap(int count) implements Trial {
        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException {
            settings.swapThreshold(Integer.MAX_VALUE);
            long empty = weigh(settings, 0);
            double ingested = weigh(settings, count) - empty;
            double recovered = weigh(settings, 0) - empty;
            return Map.of(HEAP_INGESTED, ingested / count, HEAP_RECOVERED, recovered / count);
        }

        private static long weigh(TestNode.Builder settings, int more) throws IOException {
            try (TestNode node = settings.start()) {
                new Driver(node).fill(more, SMALL_CONTENT);
                node.checkpoint();
                return Machine.liveHeap();
            }
        }
    }
}
