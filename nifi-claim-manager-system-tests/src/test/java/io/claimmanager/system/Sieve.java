package io.claimmanager.system;

import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Provenance;
import io.claimmanager.trial.Payload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A flow that drops large payloads and keeps the others queued, without rewriting either. */
final class Sieve {
    private final NiFiNode node;
    private final Path in;
    private final Processor source;
    private final Processor dropper;
    private final Connection kept;
    private final Connection doomed;

    Sieve(NiFiNode node) {
        this.node = node;
        Group flow = node.root();
        in = node.home().directory("sieve");
        source = Flows.getFile(flow, in, 100);
        Processor route = flow.add("RouteOnAttribute", Map.of("large", "${filename:startsWith('large')}"));
        dropper = flow.add("UpdateAttribute", Map.of()).dropping("success");
        flow.chain(source, route);
        kept = flow.park(route, "unmatched");
        doomed = flow.connect(route, dropper, "large");
        route.start();
    }

    /** Takes the payloads in one commit, so that they share segments, and returns once the large ones are dropped. */
    void pour(List<Payload> payloads) {
        payloads.forEach(payload -> payload.writeTo(in));
        source.runOnce();
        doomed.awaitQueued(payloads.stream()
                .filter(payload -> payload.size() == Payload.Size.LARGE)
                .count());
        dropDoomed();
    }

    void dropDoomed() {
        dropper.start();
        doomed.awaitQueued(0);
        dropper.stop();
    }

    Provenance.Event dropOf(Payload payload) {
        return node.provenance().find("DROP", payload.name());
    }

    Connection kept() {
        return kept;
    }

    /** Where the replay of a drop is queued. */
    Connection doomed() {
        return doomed;
    }
}
