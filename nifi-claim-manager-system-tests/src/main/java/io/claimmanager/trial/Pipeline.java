package io.claimmanager.trial;

import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Endpoint;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import java.util.Collection;
import java.util.Map;

/**
 * A running flow for crash trials. Every payload is rewritten twice. Those with even numbers go straight through, and
 * their odd neighbours wait, so a crash finds live, dead and half-finished content in the same files.
 *
 * <pre>
 * entry - gzip - route - - - - - - - - - gunzip - PutFile
 *                     \- held - gate -/
 * </pre>
 */
public final class Pipeline {
    private final Group flow;
    private final Deliveries deliveries;
    private final Endpoint entry;
    private final Processor gate;
    private final Connection held;

    public Pipeline(NiFiNode node) {
        flow = node.root().addGroup("Pipeline");
        deliveries = new Deliveries(node.home().directory("delivered"));
        entry = flow.addFunnel();
        Processor gzip = gzip("compress");
        Processor route =
                flow.add("RouteOnAttribute", Map.of("odd", "${filename:substringAfter('-'):mod(2):equals(1)}"));
        gate = flow.add("UpdateAttribute", Map.of()).named("Gate");
        Processor gunzip = gzip("decompress");
        flow.connect(entry, gzip);
        flow.chain(gzip, route);
        flow.connect(route, gunzip, "unmatched");
        held = flow.connect(route, gate, "odd").unbounded();
        flow.chain(gate, gunzip, deliveries.addSink(flow));
        flow.start();
        gate.stop();
    }

    /** Where sources are added. */
    public Group flow() {
        return flow;
    }

    /** Connects a source and starts it. */
    public void feedFrom(Processor source) {
        flow.connect(source, entry, "success");
        source.start();
    }

    /** The queue of the odd payloads. */
    public Connection held() {
        return held;
    }

    public Deliveries deliveries() {
        return deliveries;
    }

    /** Lets everything out, and says what became of the accepted payloads. */
    public Outcome drain(Collection<Payload> accepted) {
        gate.start();
        flow.awaitQueued(0);
        gate.stop();
        return deliveries.settle(accepted);
    }

    /** Content that cannot be read or unpacked is dropped, and so counts as lost. */
    private Processor gzip(String mode) {
        return flow.add("CompressContent", Map.of("Mode", mode, "Compression Format", "gzip"))
                .dropping("failure");
    }
}
