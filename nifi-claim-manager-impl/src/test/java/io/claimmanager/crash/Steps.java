package io.claimmanager.crash;

import io.claimmanager.testkit.TestNode;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/** Processors that each make one commit. */
final class Steps {

    private Steps() {}

    /** Returns bytes that no other length gives. */
    static byte[] bytes(int length) {
        return Contents.random(new SplittableRandom(length), length);
    }

    /** Waits out the millisecond in which a FlowFile's lineage began: a child made within it looks like a source's. */
    static void letAge(FlowFile flowFile) {
        while (System.currentTimeMillis() == flowFile.getLineageStartDate()) {
            LockSupport.parkNanos(100_000);
        }
    }

    /** Reads the head of a queue, and replaces its content. */
    static FlowFile rewrite(TestNode node, String from, String to, byte[] content) {
        ProcessSession session = node.session(from);
        FlowFile changed = session.write(session.get(), (in, out) -> {
            in.readAllBytes();
            out.write(content);
        });
        session.transfer(changed, TestNode.to(to));
        session.commit();
        return changed;
    }

    /** Moves the head of a queue to others, or drops it if there are none. */
    static void route(TestNode node, String from, String... to) {
        ProcessSession session = node.session(from);
        session.transfer(session.get(), TestNode.to(to));
        session.commit();
    }

    /** Takes the head of a queue and puts it back, which swaps in if the queue has nothing else. */
    static void peek(TestNode node, String queue) {
        ProcessSession session = node.session(queue);
        session.get();
        session.rollback();
    }

    /** Reads all FlowFiles in a queue, and replaces them with their children. */
    static void derive(TestNode node, String from, String to, byte[]... children) {
        ProcessSession session = node.session(from);
        List<FlowFile> parents = session.get(Integer.MAX_VALUE);
        parents.forEach(parent -> TestNode.read(session, parent));
        for (byte[] content : children) {
            FlowFile child = parents.size() == 1 ? session.create(parents.getFirst()) : session.create(parents);
            session.transfer(session.write(child, out -> out.write(content)), TestNode.to(to));
        }
        session.remove(parents);
        session.commit();
    }
}
