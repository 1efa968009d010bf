package io.claimmanager.benchmarks.suite;

import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * GenerateFlowFile, ModifyBytes and an UpdateCounter that drops, on one real node. The queues keep their FlowFiles
 * between turns, so that a turn does not start by filling them.
 */
final class NodeFlow {

    /** What the source makes, and for how long NiFi may batch each processor's commits. */
    record Work(String name, int size, int batch, int runMillis) {
        @Override
        public String toString() {
            return Figures.size(size)
                    + (batch == 1 ? ", unbatched" : ", source batches of " + batch)
                    + (runMillis == 0 ? "" : ", " + runMillis + " ms run duration");
        }
    }

    private static final Duration LEAD_IN = Duration.ofSeconds(1);
    private static final int MOST_LEAD_INS = 6;
    private static final Duration GLANCE = Duration.ofMillis(250);
    private static final int MOST_GLANCES = 20;

    private final NiFiNode node;
    private final String counter;
    private final Group group;
    private final Processor source;
    private final Processor rewrite;
    private final Connection generated;
    private final Connection rewritten;

    NodeFlow(NiFiNode node, Work work) {
        this.node = node;
        counter = work.name();
        group = node.root().addGroup(work.name());
        source = group.add(
                "GenerateFlowFile",
                Map.of("File Size", work.size() + " B", "Batch Size", String.valueOf(work.batch())));
        rewrite = group.add("ModifyBytes", Map.of("Start Offset", "1 B"));
        Processor drop = group.add("UpdateCounter", Map.of("counter-name", counter, "delta", "1"))
                .dropping("success");
        for (Processor processor : List.of(source, rewrite, drop)) {
            processor.tasks(2).runDuration(Duration.ofMillis(work.runMillis()));
        }
        generated = group.connect(source, rewrite, "success");
        rewritten = group.connect(rewrite, drop, "success");
    }

    /** Runs the flow, counts the FlowFiles dropped in a window of time, and leaves the node at rest. */
    Map<String, Double> run(Duration window) throws IOException {
        group.start();
        leadIn();
        long queued = group.queued();
        Duration cpu = cpu();
        long before = node.counter(counter);
        long start = System.nanoTime();
        Wait.sleep(window);
        double dropped = (double) node.counter(counter) - before;
        double seconds = (System.nanoTime() - start) / 1e9;
        Map<String, Double> readings = Map.of(
                Throughput.RATE,
                dropped / seconds,
                Throughput.CPU,
                cpu().minus(cpu).toNanos() / 1e3 / dropped,
                "growth of the queues",
                (double) group.queued() - queued);
        group.stop();
        deleteArchive();
        awaitRest();
        return readings;
    }

    /** Empties the queues, follows one FlowFile's bytes through the rewrite, and throws if NiFi logged an error. */
    void finish() {
        empty();
        source.properties(Map.of("Batch Size", "1")).runDuration(Duration.ZERO).runOnce();
        byte[] before = onlyContent(generated);
        rewrite.runOnce();
        byte[] after = onlyContent(rewritten);
        empty();
        if (!Arrays.equals(before, 1, before.length, after, 0, after.length)) {
            throw new IllegalStateException("A FlowFile came through with other bytes");
        }
        List<String> errors = node.log().errors();
        if (!errors.isEmpty()) {
            throw new IllegalStateException("NiFi logged " + errors.size() + " errors, first " + errors.getFirst());
        }
    }

    /** Lasts while the queues grow, within reason: a source that runs ahead does work that no drop would count. */
    private void leadIn() {
        for (int i = 0; i < MOST_LEAD_INS; i++) {
            long queued = group.queued();
            long dropped = node.counter(counter);
            Wait.sleep(LEAD_IN);
            if (group.queued() - queued < (node.counter(counter) - dropped) / 5) {
                return;
            }
        }
    }

    private void empty() {
        generated.empty();
        rewritten.empty();
    }

    private static byte[] onlyContent(Connection queue) {
        return queue.contents().values().iterator().next();
    }

    /** Five nodes' archives would fill the disk, and then their limits would decide the figures. */
    private void deleteArchive() throws IOException {
        for (Path file : node.home().container().archived()) {
            Files.deleteIfExists(file);
        }
    }

    /** Compiling, indexing and reclaiming go on after the flow stops, and would slow the next contender. */
    private void awaitRest() {
        for (int i = 0; i < MOST_GLANCES; i++) {
            Duration before = cpu();
            Wait.sleep(GLANCE);
            if (cpu().minus(before).compareTo(GLANCE.dividedBy(4)) < 0) {
                return;
            }
        }
    }

    private Duration cpu() {
        return ProcessHandle.of(node.pid())
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow();
    }
}
