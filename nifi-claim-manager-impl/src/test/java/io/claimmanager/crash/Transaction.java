package io.claimmanager.crash;

import static io.claimmanager.crash.Scenario.QUEUES;
import static io.claimmanager.crash.Scenario.pick;
import static org.apache.nifi.processor.FlowFileFilter.FlowFileFilterResult.ACCEPT_AND_TERMINATE;
import static org.apache.nifi.processor.FlowFileFilter.FlowFileFilterResult.REJECT_AND_CONTINUE;

import io.claimmanager.crash.Contents.Event;
import io.claimmanager.crash.Model.Commit;
import io.claimmanager.crash.Model.Item;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.TestNode;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.ProcessException;

/** One session of a processor that does something at random, and tells the model what it commits. */
final class Transaction {

    private enum Action {
        INGEST(7),
        FETCH(1),
        FETCH_INTO_CHILD(1),
        REWRITE(4),
        APPEND(1),
        SPLIT(1),
        SLICE(3),
        MERGE(2),
        FAN_OUT(1),
        CLONE_AND_DROP(1),
        REWRITE_AND_DROP(2),
        ROUTE(2),
        DROP(7);

        private final int weight;

        Action(int weight) {
            this.weight = weight;
        }
    }

    private static final String JOURNAL_FAILURE = "FlowFile Repository failed to update";
    private static final List<Action> DECK = Arrays.stream(Action.values())
            .flatMap(action -> Collections.nCopies(action.weight, action).stream())
            .toList();

    private final Commit commit = new Commit();
    private final List<Event> events = new ArrayList<>();
    private final Contents contents;
    private final RandomGenerator random;
    private final String input;
    private final ProcessSession session;
    private final Touches touches;
    private final List<BooleanSupplier> bringsDataIn = new ArrayList<>();
    private Item wanted;
    private BooleanSupplier lastTakenIsUnread;

    /** It takes the wanted FlowFile first, wherever that is in its queue. With none, it picks a queue. */
    Transaction(TestNode node, Contents contents, Touches touches, RandomGenerator random, Item wanted) {
        this.touches = touches;
        this.contents = contents;
        this.random = random;
        this.wanted = wanted;
        this.input = wanted == null ? pick(random, QUEUES) : wanted.queue();
        this.session = node.session(input);
    }

    /** Does one more thing in the session. */
    void act() {
        Action action = pick(random, DECK);
        FlowFile flowFile = action == Action.INGEST ? null : take();
        if (flowFile == null && action != Action.INGEST) {
            return;
        }
        commit.actions.add(action.name());
        switch (action) {
            case INGEST -> bringIn(session.create(), () -> true);
            case FETCH -> bringIn(flowFile, lastTakenIsUnread);
            case FETCH_INTO_CHILD -> {
                bringIn(session.create(flowFile), lastTakenIsUnread);
                session.remove(flowFile);
            }
            case REWRITE -> rewrite(flowFile);
            case APPEND -> append(flowFile);
            case SPLIT -> split(flowFile);
            case SLICE -> slice(flowFile);
            case MERGE -> merge(flowFile);
            case FAN_OUT -> keep(flowFile, contents.of(flowFile), "a", "c");
            case CLONE_AND_DROP -> {
                session.remove(session.clone(flowFile));
                keep(flowFile, contents.of(flowFile));
            }
            case REWRITE_AND_DROP -> rewriteAndDrop(flowFile);
            case ROUTE -> keep(flowFile, read(flowFile));
            case DROP -> {
                read(flowFile);
                session.remove(flowFile);
            }
        }
    }

    void commit(Model model, Scenario scenario) {
        if (commit.actions.isEmpty()) {
            session.commit();
            return;
        }
        commit.durableOnReturn = scenario.waits(bringsDataIn.stream().anyMatch(BooleanSupplier::getAsBoolean));
        model.calling(commit);
        try {
            session.commit();
        } catch (ProcessException e) {
            if (JOURNAL_FAILURE.equals(
                    e.getMessage())) { // NiFi writes provenance after the content, before the journal
                contents.remember(events);
            }
            throw e;
        }
        model.returned(commit);
        contents.remember(events);
    }

    void rollBack() {
        session.rollback();
    }

    /** Returns the FlowFiles that its commit queued. */
    List<Item> leaves() {
        return commit.leaves.stream()
                .sorted(Comparator.comparing(Item::version).thenComparing(Item::queue))
                .toList();
    }

    private FlowFile next() {
        if (wanted == null) {
            return session.get();
        }
        long version = wanted.version();
        wanted = null;
        List<FlowFile> found = session.get(
                flowFile -> Contents.version(flowFile) == version ? ACCEPT_AND_TERMINATE : REJECT_AND_CONTINUE);
        return found.isEmpty() ? session.get() : found.getFirst();
    }

    private FlowFile take() {
        FlowFile flowFile = next();
        if (flowFile != null) {
            Steps.letAge(flowFile);
            lastTakenIsUnread = touches.touch(flowFile);
            commit.takes.add(new Item(Contents.version(flowFile), input));
        }
        return flowFile;
    }

    private byte[] read(FlowFile flowFile) {
        byte[] bytes = TestNode.read(session, flowFile);
        Contents.requireSame(contents.of(flowFile), bytes, flowFile);
        return bytes;
    }

    /** Gives a FlowFile bytes from outside, without reading what it had. */
    private void bringIn(FlowFile flowFile, BooleanSupplier recognisable) {
        byte[] bytes = newBytes();
        if (bytes.length > 0 || flowFile.getAttribute(Contents.VERSION) == null) {
            bringsDataIn.add(recognisable);
        }
        write(flowFile, bytes);
    }

    private void rewrite(FlowFile flowFile) {
        byte[] expected = contents.of(flowFile);
        byte[] between = newBytes();
        byte[] result = random.nextInt(4) == 0 ? newBytes() : between;
        FlowFile changed = transform(flowFile, expected, between);
        keep(result == between ? changed : transform(changed, between, result), result);
    }

    /** Provenance names these bytes, though the journal never does. */
    private void rewriteAndDrop(FlowFile flowFile) {
        byte[] bytes = newBytes();
        FlowFile changed = transform(flowFile, contents.of(flowFile), bytes);
        session.remove(changed);
        report(changed, bytes);
    }

    private FlowFile transform(FlowFile flowFile, byte[] from, byte[] to) {
        byte[][] seen = {new byte[0]};
        FlowFile changed = session.write(flowFile, (in, out) -> {
            seen[0] = in.readAllBytes();
            out.write(to);
        });
        Contents.requireSame(from, seen[0], flowFile);
        return changed;
    }

    private void append(FlowFile flowFile) {
        byte[] more = Contents.random(random, random.nextInt(1, 3000));
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        whole.writeBytes(contents.of(flowFile));
        whole.writeBytes(more);
        keep(session.append(flowFile, out -> out.write(more)), whole.toByteArray());
    }

    private void split(FlowFile flowFile) {
        byte[] bytes = read(flowFile);
        int at = random.nextInt(bytes.length + 1);
        write(session.create(flowFile), Arrays.copyOf(bytes, at));
        write(session.create(flowFile), Arrays.copyOfRange(bytes, at, bytes.length));
        session.remove(flowFile);
    }

    private void slice(FlowFile flowFile) {
        byte[] bytes = contents.of(flowFile);
        for (int slices = random.nextInt(1, 3); slices > 0; slices--) {
            int from = random.nextInt(bytes.length + 1);
            int length = random.nextInt(Math.min(bytes.length - from, 6000) + 1);
            keep(session.clone(flowFile, from, length), Arrays.copyOfRange(bytes, from, from + length));
        }
        session.remove(flowFile);
    }

    private void merge(FlowFile first) {
        List<FlowFile> parts = new ArrayList<>();
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (FlowFile part = first; part != null; part = parts.size() < 3 ? take() : null) {
            parts.add(part);
            whole.writeBytes(read(part));
        }
        write(session.create(parts), whole.toByteArray());
        session.remove(parts);
    }

    private void write(FlowFile flowFile, byte[] bytes) {
        keep(session.write(flowFile, out -> out.write(bytes)), bytes);
    }

    private void keep(FlowFile flowFile, byte[] bytes) {
        keep(flowFile, bytes, pick(random, QUEUES));
    }

    private void keep(FlowFile flowFile, byte[] bytes, String... queues) {
        long version = contents.newVersion(bytes);
        session.transfer(session.putAttribute(flowFile, Contents.VERSION, Long.toString(version)), TestNode.to(queues));
        for (String queue : queues) {
            commit.leaves.add(new Item(version, queue));
        }
        report(flowFile, bytes);
    }

    private void report(FlowFile flowFile, byte[] bytes) {
        if (bytes.length > 0) {
            events.add(new Event(Address.of(flowFile), bytes));
        }
    }

    /** Mostly a few pages or less, and sometimes enough to leave a hole. */
    private byte[] newBytes() {
        int bound = pick(random, List.of(1, 100, 100, 1500, 1500, 1500, 9000, 9000, 30_000, 30_000, 150_000));
        return Contents.random(random, random.nextInt(bound));
    }
}
