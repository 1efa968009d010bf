package io.claimmanager.demo;

import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Wait;
import java.time.Duration;
import java.util.Map;

/**
 * A flow of Apache's processors that checks every byte it moves. Each FlowFile's text follows from its UUID, so the
 * expected hash owes nothing to the repositories. The text is written, packed, unpacked and hashed.
 */
final class SelfCheckingFlow {
    /** The UUID 8 to 2,048 times: 288 bytes to 72 KB. */
    private static final String TEXT = "uuid:repeat(${uuid:substring(0,2):fromRadix(16):plus(1):multiply(8)})";

    private static final String CREATED = "created";
    private static final String VERIFIED = "verified";

    private final NiFiNode node;
    private final Group flow;
    private final Processor source;
    private final Connection damaged;

    SelfCheckingFlow(NiFiNode node) {
        this.node = node;
        flow = node.root();
        source = flow.add("GenerateFlowFile", Map.of("File Size", "1 KB", "Batch Size", "20"))
                .every(Duration.ofMillis(100));
        Processor write = flow.add(
                        "ReplaceText",
                        Map.of(
                                "Replacement Strategy", "Always Replace",
                                "Evaluation Mode", "Entire text",
                                "Replacement Value", "${" + TEXT + "}"))
                .named("Write text");
        Processor pack = gzip("compress").named("Pack");
        Processor unpack = gzip("decompress").named("Unpack");
        Processor hash = flow.add("CryptographicHashContent", Map.of()).named("Hash");
        Processor compare = flow.add(
                        "RouteOnAttribute",
                        Map.of("exact", "${'content_SHA-256':equals(${" + TEXT + ":hash('SHA-256')})}"))
                .named("Compare");
        flow.chain(source, counter(CREATED), write, pack, unpack, hash, compare);
        flow.connect(compare, counter(VERIFIED).dropping("success"), "exact");
        damaged = flow.park(compare, "unmatched").named("Damaged");
        for (Processor step : new Processor[] {write, pack, unpack, hash}) {
            step.dropping("failure");
        }
    }

    void start() {
        flow.start();
    }

    /** Stops the source and waits for the rest. */
    void finish() {
        source.stop();
        Wait.until("the flow has drained", () -> flow.queued() == damaged.queued());
        flow.awaitQueued(damaged.queued());
    }

    long created() {
        return node.counter(CREATED);
    }

    long verified() {
        return node.counter(VERIFIED);
    }

    long damaged() {
        return damaged.queued();
    }

    long queued() {
        return flow.queued();
    }

    private Processor gzip(String mode) {
        return flow.add("CompressContent", Map.of("Mode", mode, "Compression Format", "gzip"));
    }

    private Processor counter(String name) {
        return flow.add("UpdateCounter", Map.of("counter-name", name)).named("Count " + name);
    }
}
