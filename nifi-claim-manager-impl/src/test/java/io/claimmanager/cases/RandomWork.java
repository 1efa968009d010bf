package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.TestNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/** A processor that does random things to the FlowFiles of its own queue, and checks each byte against a model. */
final class RandomWork implements Callable<Void> {
    private static final int MOST_QUEUED = 40;

    private final TestNode node;
    private final String queue;
    private final int sessions;
    private final SplittableRandom random;
    private final Map<Long, byte[]> committed = new HashMap<>();
    private final Map<Long, byte[]> working = new HashMap<>();
    private final List<FlowFile> held = new ArrayList<>();
    private final ProcessSession session;

    /** NiFi's session keeps a count when it rolls back a clone that it has removed. */
    private boolean mayRollBack;

    RandomWork(TestNode node, String queue, long seed, int sessions) {
        this.node = node;
        this.queue = queue;
        this.sessions = sessions;
        this.random = new SplittableRandom(seed);
        this.session = node.session(queue);
    }

    /** Returns what the queue should hold. */
    Collection<byte[]> contents() {
        return committed.values();
    }

    @Override
    public Void call() throws IOException {
        for (int i = 0; i < sessions; i++) {
            working.clear();
            working.putAll(committed);
            held.clear();
            mayRollBack = true;
            held.addAll(session.get(MOST_QUEUED));
            for (int actions = random.nextInt(1, 6); actions > 0; actions--) {
                act();
            }
            if (random.nextInt(6) == 0 && mayRollBack) {
                session.rollback();
            } else {
                session.transfer(held, to(queue));
                session.commit();
                committed.clear();
                committed.putAll(working);
            }
            assertThat(node.queue(queue).size().getObjectCount()).isEqualTo(committed.size());
        }
        return null;
    }

    private void act() throws IOException {
        if (held.isEmpty() || random.nextInt(MOST_QUEUED) > 2 * held.size()) {
            write(session.create());
            return;
        }
        FlowFile flowFile = held.remove(random.nextInt(held.size()));
        byte[] bytes = working.get(flowFile.getId());
        switch (held.size() >= MOST_QUEUED - 5 ? 0 : random.nextInt(8)) {
            case 0, 1 -> {
                assertThat(TestNode.read(session, flowFile)).isEqualTo(bytes);
                session.remove(flowFile);
                working.remove(flowFile.getId());
                mayRollBack &= committed.containsKey(flowFile.getId());
            }
            case 2 -> write(flowFile);
            case 3 -> append(flowFile, bytes);
            case 4 -> keep(session.write(flowFile, InputStream::transferTo), bytes);
            case 5 -> {
                int from = random.nextInt(bytes.length + 1);
                int length = random.nextInt(bytes.length - from + 1);
                keep(session.clone(flowFile, from, length), Arrays.copyOfRange(bytes, from, from + length));
                held.add(flowFile);
            }
            default -> {
                wander(flowFile, bytes);
                held.add(flowFile);
            }
        }
    }

    private void write(FlowFile flowFile) throws IOException {
        byte[] bytes = someBytes();
        switch (random.nextInt(3)) {
            case 0 -> keep(session.importFrom(new ByteArrayInputStream(bytes), flowFile), bytes);
            case 1 -> keep(session.write(flowFile, out -> dribble(bytes, out)), bytes);
            default -> {
                try (OutputStream out = session.write(flowFile)) {
                    dribble(bytes, out);
                }
                keep(session.putAttribute(flowFile, "written", "yes"), bytes);
            }
        }
    }

    private void append(FlowFile flowFile, byte[] before) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        all.writeBytes(before);
        FlowFile appended = flowFile;
        for (int times = random.nextInt(1, 4); times > 0; times--) {
            byte[] more = someBytes();
            all.writeBytes(more);
            appended = session.append(appended, out -> out.write(more));
        }
        keep(appended, all.toByteArray());
        if (random.nextBoolean()) {
            assertThat(TestNode.read(session, appended)).isEqualTo(all.toByteArray());
        } else { // NiFi's session flushes an append before a read or a commit, but not before a rewrite
            session.transfer(held.removeLast(), to(queue));
        }
    }

    /** Writes in pieces of any size, with flushes between them, and closes a stream that its owner will close again. */
    private void dribble(byte[] bytes, OutputStream out) throws IOException {
        out.write(bytes, 0, 0);
        for (int at = 0; at < bytes.length; ) {
            out.write(bytes[at++]);
            int length = random.nextInt(bytes.length - at + 1);
            out.write(bytes, at, length);
            at += length;
            if (random.nextBoolean()) {
                out.flush();
            }
        }
        out.close();
    }

    private void wander(FlowFile flowFile, byte[] bytes) throws IOException {
        try (InputStream in = session.read(flowFile)) {
            int mark = random.nextInt(bytes.length + 1);
            in.skipNBytes(mark);
            for (int times = 0; times < 3; times++) {
                in.mark(random.nextInt(1, 2 + bytes.length)); // a session's stream forgets its mark at each reset
                int from = random.nextInt(mark, bytes.length + 1);
                int end = random.nextInt(from, bytes.length + 1);
                in.skipNBytes(from - mark);
                assertThat(in.readNBytes(end - from)).isEqualTo(Arrays.copyOfRange(bytes, from, end));
                in.reset();
            }
            assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOfRange(bytes, mark, bytes.length));
            assertThat(in.read()).isEqualTo(-1);
            in.close();
        }
    }

    private byte[] someBytes() {
        byte[] bytes = new byte[random.nextInt(5) == 0 ? 0 : random.nextInt(1 << random.nextInt(4, 19))];
        random.nextBytes(bytes);
        return bytes;
    }

    private void keep(FlowFile flowFile, byte[] bytes) {
        assertThat(flowFile.getSize()).isEqualTo(bytes.length);
        held.add(flowFile);
        working.put(flowFile.getId(), bytes);
    }
}
