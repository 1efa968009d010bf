package io.claimmanager.trial;

import io.claimmanager.harness.Loopback;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Wait;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Posts to ListenHTTP, cuts the power in mid-stream, boots again, and sees whether every request that was answered 200
 * comes out whole. ListenHTTP binds every address, so use this inside {@link Loopback#isolated}.
 */
public final class PowerCutTrial {
    private final NiFiNode node;
    private final Power power;
    private final Pipeline pipeline;
    private final int port = Loopback.freePort();
    private final AtomicInteger numbers = new AtomicInteger();

    /** Builds the flow on a running node. */
    public PowerCutTrial(NiFiNode node, Power power) {
        this.node = node;
        this.power = power;
        this.pipeline = new Pipeline(node);
        pipeline.feedFrom(pipeline.flow().add("ListenHTTP", Map.of("Listening Port", String.valueOf(port))));
    }

    /** Cuts once at least this many requests are acknowledged. It can be called again. */
    public Outcome cutAfter(int requests) {
        node.awaitFlowSaved();
        Set<Payload> acknowledged = postUntilCut(requests);
        pipeline.deliveries().collect();
        node.start();
        return pipeline.drain(acknowledged);
    }

    private Set<Payload> postUntilCut(int requests) {
        try (HttpLoad load = new HttpLoad(
                Loopback.uri(port, "/contentListener"),
                () -> new Payload(Payload.Size.MIXED, numbers.getAndIncrement()))) {
            try {
                Wait.until(requests + " requests are acknowledged", load.acknowledged()::size, n -> n >= requests);
                power.cut(node);
            } finally {
                node.kill();
            }
            return load.acknowledged();
        }
    }
}
