package io.claimmanager.demo;

import static java.util.Objects.requireNonNull;

import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Repositories;
import io.claimmanager.harness.Wait;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Boots a node on our NAR, runs a flow that checks itself, and prints figures as it goes. */
final class FlowDemo {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final String ROW = "%6s %10s %8s %15s %12s %12s%n";

    private final PrintStream out;

    FlowDemo(PrintStream out) {
        this.out = out;
    }

    /** Returns whether every FlowFile came out exact. */
    boolean run(Duration duration) {
        return run(duration, NiFiNode::stop);
    }

    /** As {@link #run}, but then starts the flow again and returns only when NiFi has ended. */
    boolean runAndKeep(Duration duration) {
        return run(duration, node -> {
            node.root().start();
            out.printf("%nThe flow is running again at %s. Ctrl-C stops NiFi and deletes its home.%n", node.ui());
            while (node.isRunning()) {
                Wait.sleep(INTERVAL);
            }
        });
    }

    private boolean run(Duration duration, Consumer<NiFiNode> ending) {
        try (NiFiHome home = NiFiHome.scratch().use(Repositories.OURS).set(NiFiHome.ARCHIVE_ENABLED, false);
                NiFiNode node = new NiFiNode(home)) {
            out.println("Booting NiFi on our NAR, with the archive off, in " + home.path());
            SelfCheckingFlow flow = new SelfCheckingFlow(node.start());
            flow.start();
            out.printf("The UI is at %s%n%n", node.ui());
            out.printf(ROW, "time", "verified", "queued", "awaiting sync", "reclaimed", "on disk");
            long start = System.nanoTime();
            while (since(start).compareTo(duration) < 0) {
                Wait.sleep(INTERVAL);
                printFigures(start, flow, node);
            }
            out.println("The source stops here.");
            flow.finish();
            Wait.until("all content is reclaimed", home.container()::segments, List::isEmpty);
            Wait.sleep(INTERVAL); // the MBean's figures are up to a second old
            printFigures(start, flow, node);
            boolean exact = report(flow);
            ending.accept(node);
            return exact;
        }
    }

    private void printFigures(long start, SelfCheckingFlow flow, NiFiNode node) {
        Map<String, JsonNode> metrics = node.metrics();
        out.printf(
                ROW,
                since(start).toSeconds() + " s",
                flow.verified(),
                flow.queued(),
                megabytes(metrics, "AwaitingSyncBytes"),
                megabytes(metrics, "ReclaimedBytes"),
                megabytes(metrics, "TotalBytes"));
    }

    private static String megabytes(Map<String, JsonNode> metrics, String name) {
        return "%.1f MB".formatted(requireNonNull(metrics.get(name), name).asDouble() / (1 << 20));
    }

    private boolean report(SelfCheckingFlow flow) {
        long created = flow.created();
        long verified = flow.verified();
        long damaged = flow.damaged();
        out.printf(
                "%n%,d FlowFiles created: %,d verified byte for byte, %,d damaged, %,d lost.%n",
                created, verified, damaged, created - verified - damaged);
        return created > 0 && verified == created;
    }

    private static Duration since(long start) {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
