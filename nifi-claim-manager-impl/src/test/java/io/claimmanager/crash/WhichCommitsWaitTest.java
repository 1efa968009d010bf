package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test starts with one durable FlowFile in queue a. A commit that waits is followed by the worst of cuts. */
class WhichCommitsWaitTest extends OnARig {

    private static final byte[] RECORDED = bytes(2000);
    private static final byte[] NEW = bytes(3000);
    private static final byte[] DERIVED = bytes(4000);

    private Address recorded;

    interface Commit {
        void make(WhichCommitsWaitTest test) throws IOException;
    }

    /** Commits that could not be redone, and what each leaves in queue b. */
    enum Ingest {
        SOURCE(test -> test.node.ingest("b", NEW), NEW),
        SOURCE_OF_ATTRIBUTES_ONLY(test -> test.inSession(session -> toB(session, session.create())), new byte[0]),
        FETCH(test -> test.inSession(session -> overwrite(session, session.get())), NEW),
        FETCH_INTO_A_CHILD(
                test -> test.inSession(session -> {
                    FlowFile parent = session.get();
                    overwrite(session, session.create(parent));
                    session.remove(parent);
                }),
                NEW),
        SOURCE_BESIDE_A_REWRITE(
                test -> test.inSession(session -> {
                    toB(session, session.write(session.get(), (in, out) -> in.transferTo(out)));
                    overwrite(session, session.create());
                }),
                RECORDED,
                NEW),
        FETCH_INTO_A_CHILD_BESIDE_A_SIBLING_THAT_WAS_READ(WhichCommitsWaitTest::fetchForOneOfTwoSiblings, NEW),
        LOAD_BALANCED_RECEIVE(test -> test.node.flowFiles().updateRepository(List.of(test.arrival(NEW, null))), NEW),
        STATELESS_GROUP_WITH_A_SOURCE_AND_AN_INPUT_PORT(WhichCommitsWaitTest::runStatelessGroup, DERIVED, NEW),
        REPLAY(test -> test.node.replay(test.recorded, "b"), RECORDED);

        final Commit commit;
        final byte[][] leaves;

        Ingest(Commit commit, byte[]... leaves) {
            this.commit = commit;
            this.leaves = leaves;
        }
    }

    /** Commits that could be redone from what is recorded, and what each leaves in queue b. */
    enum Redoable {
        ROUTE(test -> Steps.route(test.node, "a", "b"), RECORDED),
        FAN_OUT(test -> Steps.route(test.node, "a", "b", "c"), RECORDED),
        REWRITE(test -> Steps.rewrite(test.node, "a", "b", DERIVED), DERIVED),
        SPLIT(test -> Steps.derive(test.node, "a", "b", DERIVED, NEW), DERIVED, NEW),
        DROP(test -> Steps.route(test.node, "a"));

        final Commit commit;
        final byte[][] leaves;

        Redoable(Commit commit, byte[]... leaves) {
            this.commit = commit;
            this.leaves = leaves;
        }
    }

    @ParameterizedTest
    @EnumSource
    void byDefaultACommitThatCannotBeRedoneIsDurableOnReturn(Ingest kind) throws IOException {
        assertDurable(kind.commit, kind.leaves);
    }

    @ParameterizedTest
    @EnumSource
    void byDefaultACommitThatCanBeRedoneWaitsForNoSync(Redoable kind) throws IOException {
        assertDurableOnlyASecondLater(kind.commit, kind.leaves);
        assertThat(node.drain("a")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void inEveryCommitModeAllAreDurableOnReturn(Redoable kind) throws IOException {
        settings.durability("every-commit");
        assertDurable(kind.commit, kind.leaves);
        assertThat(node.drain("a")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void inPeriodicModeNoneWaitsForASync(Ingest kind) throws IOException {
        settings.durability("periodic");
        assertDurableOnlyASecondLater(kind.commit, kind.leaves);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nifi.flowfile.repository.always.sync", "nifi.content.repository.always.sync"})
    void eitherAlwaysSyncMakesEveryCommitWaitForOneBarrierAndNothingElse(String property) throws IOException {
        settings.set(property, "true");
        startWithOneFlowFile();
        long before = disk.count(Operation.SYNC);

        Steps.derive(node, "a", "b", DERIVED, NEW);

        assertThat(disk.count(Operation.SYNC) - before)
                .as("one segment and the journal")
                .isEqualTo(2);
        cutAndStart();
        assertThat(node.drain("b")).containsExactlyInAnyOrder(DERIVED, NEW);
    }

    @Test
    void aFetchThatDeletesItsSourcesLosesNeitherTheEmptyNorTheFullFlowFile() throws IOException {
        startWithOneFlowFile();
        node.ingest("a", new byte[0]);
        List<Path> sources = List.of(
                Files.write(rig.home().resolve("one"), NEW),
                Files.write(rig.home().resolve("two"), DERIVED));

        inSession(session -> sources.forEach(source -> toB(session, session.importFrom(source, false, session.get()))));

        assertThat(sources).allSatisfy(source -> assertThat(source).doesNotExist());
        cutAndStart();
        assertThat(node.drain("b")).containsExactlyInAnyOrder(NEW, DERIVED);
    }

    @Test
    void readingAFlowFileInAnEarlierSessionIsNoEvidenceForALaterFetch() throws IOException {
        startWithOneFlowFile();
        inSession(session -> {
            FlowFile flowFile = session.get();
            TestNode.read(session, flowFile);
            session.transfer(flowFile, TestNode.to("a"));
        });

        Ingest.FETCH.commit.make(this);

        cutAndStart();
        assertThat(node.drain("b")).containsExactly(NEW);
    }

    @Test
    void aReadThatWasRolledBackIsNoEvidenceForALaterFetch() throws IOException {
        startWithOneFlowFile();
        ProcessSession reader = node.session("a");
        TestNode.read(reader, reader.get());
        reader.rollback();

        Ingest.FETCH.commit.make(this);

        cutAndStart();
        assertThat(node.drain("b")).containsExactly(NEW);
    }

    @Test
    void anIdleNodeSyncsNothing() throws IOException {
        startWithOneFlowFile();
        rig.pass(Duration.ofMinutes(1));
        long before = disk.changes();

        rig.pass(Duration.ofMinutes(10));

        assertThat(disk.changes()).isEqualTo(before);
    }

    private void assertDurable(Commit commit, byte[][] inB) throws IOException {
        startWithOneFlowFile();
        commit.make(this);
        cutAndStart();
        assertThat(node.drain("b")).containsExactlyInAnyOrder(inB);
    }

    private void assertDurableOnlyASecondLater(Commit commit, byte[][] inB) throws IOException {
        startWithOneFlowFile();
        Fault syncs = disk.on(Operation.SYNC).watch();
        commit.make(this);
        assertThat(syncs.hits()).isZero();
        rig.pass(Duration.ofSeconds(1));
        cutAndStart();
        assertThat(node.drain("b")).containsExactlyInAnyOrder(inB);
    }

    private void startWithOneFlowFile() throws IOException {
        start();
        FlowFile flowFile = node.ingest("a", RECORDED).getFirst();
        recorded = Address.of(flowFile);
        rig.pass(Duration.ofSeconds(1));
        Steps.letAge(flowFile);
    }

    private void inSession(Consumer<ProcessSession> processor) {
        ProcessSession session = node.session("a");
        processor.accept(session);
        session.commit();
    }

    private void fetchForOneOfTwoSiblings() {
        inSession(session -> {
            FlowFile whole = session.get();
            session.transfer(session.clone(whole), TestNode.to("a"));
            session.transfer(session.write(whole, (in, out) -> out.write(in.readNBytes(10))), TestNode.to("a"));
        });
        inSession(session -> {
            List<FlowFile> siblings = session.get(2);
            TestNode.read(session, siblings.getFirst());
            overwrite(session, session.create(siblings.getLast()));
            session.remove(siblings);
        });
    }

    /** Commits as a stateless group does: the input is deleted, and each output arrives as an update. */
    private void runStatelessGroup() throws IOException {
        FlowFileRecord input = node.queue("a").poll(new HashSet<>());
        Census.read(node, input);
        StandardRepositoryRecord consumed = new StandardRepositoryRecord(node.queue("a"), input);
        consumed.markForDelete();
        node.flowFiles().updateRepository(List.of(consumed, arrival(DERIVED, input), arrival(NEW, null)));
    }

    /** Returns a new FlowFile as load balancing and stateless groups report one: as if it had been there before. */
    private RepositoryRecord arrival(byte[] content, FlowFile parent) throws IOException {
        ContentClaim claim = node.content().create(false);
        try (OutputStream out = node.content().write(claim)) {
            out.write(content);
        }
        StandardFlowFileRecord.Builder flowFile = new StandardFlowFileRecord.Builder()
                .id(node.flowFiles().getNextFlowFileSequence())
                .addAttributes(Map.of("uuid", UUID.randomUUID().toString()))
                .contentClaim(claim)
                .size(content.length);
        if (parent != null) {
            flowFile.lineageStart(parent.getLineageStartDate(), parent.getLineageStartIndex());
        }
        StandardRepositoryRecord record = new StandardRepositoryRecord(node.queue("b"), flowFile.build());
        record.setDestination(node.queue("b"));
        return record;
    }

    private static void overwrite(ProcessSession session, FlowFile flowFile) {
        toB(session, session.write(flowFile, out -> out.write(NEW)));
    }

    private static void toB(ProcessSession session, FlowFile flowFile) {
        session.transfer(flowFile, TestNode.to("b"));
    }
}
