package io.claimmanager.system;

import io.claimmanager.harness.Cluster;
import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Wait;
import io.claimmanager.trial.Deliveries;
import io.claimmanager.trial.Outcome;
import io.claimmanager.trial.Payload;
import io.claimmanager.trial.Payload.Size;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A cluster's flow, advanced a stage at a time. Nothing is rewritten, so small payloads stay in the files that they
 * were received into, between large ones. Each node reads and delivers in its own home.
 *
 * <pre>
 * GetFile - staged - sender - balanced - route - large - - - - - - PutFile
 *                                             \- kept - gate -/
 * </pre>
 */
final class BalancedFlow {
    private static final String IN = "in";
    private static final String OUT = "delivered";

    private final Cluster cluster;
    private final Group flow;
    private final Processor source;
    private final Processor sender;
    private final Processor route;
    private final Processor gate;
    private final Connection staged;
    private final Connection balanced;
    private final Connection kept;
    private final List<Payload> accepted = new ArrayList<>();
    private int nextNumber;

    BalancedFlow(Cluster cluster) {
        this.cluster = cluster;
        cluster.nodes().forEach(node -> node.home().directory(IN));
        flow = cluster.first().root();
        source = Flows.getFile(flow, Path.of(IN), 1000);
        sender = flow.add("UpdateAttribute", Map.of());
        route = flow.add("RouteOnAttribute", Map.of("large", "${filename:startsWith('large')}"));
        gate = flow.add("UpdateAttribute", Map.of());
        Processor sink = new Deliveries(Path.of(OUT)).addSink(flow);
        staged = flow.connect(source, sender, "success");
        // Compressing makes a transfer slow enough to be caught under way.
        balanced = flow.connect(sender, route, "success")
                .configure(Map.of(
                        "loadBalanceStrategy", "ROUND_ROBIN",
                        "loadBalanceCompression", "COMPRESS_ATTRIBUTES_AND_CONTENT"));
        kept = flow.connect(route, gate, "unmatched");
        flow.connect(route, sink, "large");
        flow.chain(gate, sink);
        sink.start();
        cluster.second().awaitFlowSaved();
    }

    /** Has each node take in that many small payloads and as many large ones. */
    void stage(int pairsOnEachNode) {
        for (NiFiNode node : cluster.nodes()) {
            for (Size size : List.of(Size.SMALL, Size.LARGE)) {
                List<Payload> payloads = size.range(nextNumber, pairsOnEachNode);
                payloads.forEach(payload -> payload.writeTo(node.home().directory(IN)));
                accepted.addAll(payloads);
            }
            nextNumber += pairsOnEachNode;
        }
        source.start();
        staged.awaitQueued(accepted.size());
        source.stop();
    }

    void startBalancing() {
        sender.start();
    }

    /** Returns once each FlowFile is on the node that will deliver it. */
    void finishBalancing() {
        staged.awaitQueued(0);
        sender.stop();
        Wait.until(
                "load balancing is at rest",
                () -> balanced.api()
                        .get("/connections/" + balanced.id())
                        .at("/component/loadBalanceStatus")
                        .asString(),
                "LOAD_BALANCE_INACTIVE"::equals);
    }

    /** Delivers the large payloads, and returns how many small FlowFiles stay queued. A kill can repeat some. */
    long deliverLarge() {
        route.start();
        balanced.awaitQueued(0);
        route.stop();
        long small = kept.queued();
        flow.awaitQueued(small);
        return small;
    }

    /** Delivers the rest, and says what became of all that was staged since the last call. */
    Outcome drain() {
        gate.start();
        flow.awaitQueued(0);
        gate.stop();
        Set<Payload> lost = new HashSet<>(accepted);
        Set<Payload> damaged = new HashSet<>();
        for (NiFiNode node : cluster.nodes()) {
            Outcome here = new Deliveries(node.home().directory(OUT)).settle(accepted);
            lost.retainAll(here.lost());
            damaged.addAll(here.damaged());
        }
        Outcome outcome = new Outcome(accepted.size(), lost, damaged);
        accepted.clear();
        return outcome;
    }
}
