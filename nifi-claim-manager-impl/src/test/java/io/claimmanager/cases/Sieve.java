package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;

import io.claimmanager.testkit.TestNode;
import java.util.List;
import org.apache.nifi.processor.ProcessSession;

/** A flow that keeps a few FlowFiles, in queue {@code a}, and drops the many that were written beside them. */
record Sieve(int survivors, int survivorSize, int droppedAfterEach, int droppedSize) {
    /** Returns the survivors' contents. */
    List<byte[]> run(TestNode node) {
        List<byte[]> kept = Payloads.many(survivors, survivorSize);
        byte[] dropped = Payloads.of(droppedSize);
        ProcessSession source = node.session();
        for (byte[] bytes : kept) {
            source.transfer(source.write(source.create(), out -> out.write(bytes)), to("a"));
            for (int i = 0; i < droppedAfterEach; i++) {
                source.transfer(source.write(source.create(), out -> out.write(dropped)), to("b"));
            }
            source.commit();
            ProcessSession sink = node.session("b");
            sink.remove(sink.get(droppedAfterEach));
            sink.commit();
        }
        return kept;
    }
}
