package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.disk.Disk;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.nifi.connectable.Connectable;
import org.apache.nifi.controller.BackoffMechanism;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.FlowFileAccessException;
import org.apache.nifi.processor.exception.ProcessException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts come back to zero when they should, and only then. */
class CountsTest extends NodeCase {
    @BeforeEach
    void startWithoutArchive() throws IOException {
        start(rig.node().archive(false).segmentSize("1 MB"));
    }

    @Test
    void writesThatThrowHalfwayLeaveNoFileAndNoDescriptor() throws IOException {
        byte[] half = Payloads.of(10 * KB);
        ProcessSession session = node.session();
        for (int i = 0; i < 1000; i++) {
            FlowFile flowFile = i % 3 == 0 ? session.write(session.create(), out -> out.write(1)) : session.create();
            assertThatThrownBy(() -> session.write(flowFile, out -> {
                        out.write(half);
                        throw new IOException("The source went away");
                    }))
                    .isInstanceOf(ProcessException.class);
            session.rollback();
        }

        assertThat(content().active()).hasSizeGreaterThan(5);
        assertNothingRemains();
    }

    @Test
    void appendsAndImportsThatFailLeaveNoFileAndNoDescriptor() throws IOException {
        ingest("a", Payloads.of(KB));
        ProcessSession session = node.session("a");
        for (int i = 0; i < 20; i++) {
            assertThatThrownBy(() -> session.append(session.get(), out -> {
                        out.write(Payloads.of(10 * KB));
                        throw new IOException("The source went away");
                    }))
                    .isInstanceOf(ProcessException.class);
            session.rollback();
            assertThatThrownBy(() -> session.importFrom(rig.home().resolve("absent"), true, session.create()))
                    .isInstanceOf(FlowFileAccessException.class);
            session.rollback();
        }
        dropAll("a");

        assertNothingRemains();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOverwrittenCloneAndItsOriginalBothGoWhenDropped(boolean inOneSession) throws IOException {
        FlowFileRecord original =
                (FlowFileRecord) node.ingest("a", Payloads.of(MB)).getFirst();
        ProcessSession session = node.session("a");
        FlowFile parent = session.get();
        FlowFile clone = session.write(session.clone(parent), out -> out.write(Payloads.of(KB)));
        session.transfer(List.of(parent, clone), inOneSession ? to() : to("b"));
        session.commit();
        dropAll("b");

        assertThat(node.content().getClaimantCount(original.getContentClaim())).isZero();
        assertThat(node.content().getClaimantCount(((FlowFileRecord) clone).getContentClaim()))
                .isZero();
        assertNothingRemains();
        assertThat(bulletins()).isEmpty();
    }

    @Test
    void aDropWhoseCommitFailsFiveTimesHarmsNeitherNeighbour() throws IOException {
        List<byte[]> neighbours = Payloads.fill(node, "a", 2, KB);
        settle();
        ProcessSession session = node.session("a");
        for (int i = 0; i < 5; i++) {
            try (Fault journal = rig.disk()
                    .on(Operation.WRITE)
                    .under(node.flowFileDirectory())
                    .fail()) {
                session.remove(session.get());
                assertThatThrownBy(session::commit).isInstanceOf(ProcessException.class);
            }
            settle();
        }

        assertSameContents(peek("a"), neighbours);
        restart();
        assertSameContents(node.drain("a"), neighbours);
        assertNothingRemains();
    }

    /** Load balancing gives back the counts of FlowFiles that it has committed, when its last reply cannot be sent. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCountTakenBelowZeroRaisesAnAlarmAndDeletesNothing(boolean sealed) throws IOException {
        byte[] kept = Payloads.of(100 * KB);
        List<FlowFile> received = new ArrayList<>(node.ingest("a", kept));
        received.addAll(node.ingest("b", Payloads.of(100 * KB)));
        if (sealed) {
            settle();
        }
        for (FlowFile flowFile : received) {
            ContentClaim claim = ((FlowFileRecord) flowFile).getContentClaim();
            node.content().decrementClaimantCount(claim);
            node.content().remove(claim);
        }

        dropAll("b");
        settle();

        assertThat(bulletins()).singleElement().asString().contains("more often than it claimed");
        assertThat(node.drain("a")).containsExactly(kept);
        assertNothingRemains();
    }

    @Test
    void aRetriedRewriteKeepsTheCountOfTheContentThatItPutsBack() throws IOException {
        byte[] bytes = Payloads.of(KB);
        FlowFileRecord original = (FlowFileRecord) node.ingest("a", bytes).getFirst();
        Map<String, Object> retrying = Map.of(
                "isRelationshipRetried",
                true,
                "getRetryCount",
                10,
                "getBackoffMechanism",
                BackoffMechanism.PENALIZE_FLOWFILE);
        Connectable component =
                Overrides.of(Connectable.class, node.context("a").getConnectable(), retrying::get);
        ProcessSession session = Overrides.session(node.context("a"), "getConnectable", component);

        for (int attempt = 0; attempt < 3; attempt++) {
            session.transfer(session.write(session.get(), out -> out.write(Payloads.of(100 * KB))), to("b"));
            session.commit();
        }
        settle();

        assertThat(node.content().getClaimantCount(original.getContentClaim())).isOne();
        assertThat(allocated(Address.of(original))).isEqualTo(Disk.BLOCK);
        assertThat(node.drain("a")).containsExactly(bytes);
        assertNothingRemains();
        assertThat(bulletins()).isEmpty();
    }

    /** NiFi's receiver gives back the count of each FlowFile that had arrived, but not the one from create(). */
    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void whatALoadBalancingPeerHadSentWhenItDiedIsFreed(int flowFilesArrived) throws IOException {
        byte[] neighbour = Payloads.of(KB);
        Address address = ingest("a", neighbour);
        ContentClaim claim = node.content().create(false);
        try (OutputStream out = node.content().write(claim)) {
            for (int i = 0; i < flowFilesArrived; i++) {
                out.write(Payloads.of(KB));
                node.content().incrementClaimaintCount(claim);
            }
            out.write(Payloads.of(100 * KB));
        }

        for (int i = 0; i < flowFilesArrived; i++) {
            node.content().decrementClaimantCount(claim);
        }
        node.content().remove(claim);
        node.content().remove(claim);
        settle();

        assertThat(node.content().getClaimantCount(claim))
                .as("the neighbour's count")
                .isOne();
        assertThat(allocated(address)).isEqualTo(Disk.BLOCK);
        assertThat(node.drain("a")).containsExactly(neighbour);
        assertNothingRemains();
    }

    /** No repository hears of the rollback of a removed clone, and none may doubt a count that is too high. */
    @Test
    void aCountThatNiFiForgetsKeepsItsFileOnlyUntilTheNextStart() throws IOException {
        Address address = ingest("a", Payloads.of(KB));
        ProcessSession session = node.session("a");
        session.remove(session.clone(session.get()));
        session.rollback();
        dropAll("a");
        settle();
        assertThat(node.file(address)).exists();

        restart();

        assertNothingRemains();
    }

    @Test
    void anEmptyFlowFilePinsNothingAndReadsAsEmpty() throws IOException {
        ingest("a", Payloads.of(MB));
        ProcessSession session = node.session("a");
        session.transfer(session.write(session.get(), out -> {}), to("b"));
        session.transfer(session.write(session.create(), out -> {}), to("b"));
        session.transfer(session.importFrom(InputStream.nullInputStream(), session.create()), to("b"));
        session.commit();

        assertNothingRemains();
        restart();
        assertThat(node.drain("b"))
                .hasSize(3)
                .allSatisfy(bytes -> assertThat(bytes).isEmpty());
    }

    /** Such a clone keeps its parent's claim, and NiFi reads the byte before it, so one block stays. */
    @Test
    void anEmptySliceOfALargeFlowFileHoldsOneBlockAndCanBeReplayed() throws IOException {
        Address parent = ingest("a", Payloads.of(MB));
        ProcessSession session = node.session("a");
        FlowFile whole = session.get();
        FlowFile slice = session.clone(whole, 500 * KB, 0);
        session.transfer(slice, to("b"));
        session.remove(whole);
        session.commit();
        settle();

        assertThat(allocated(parent)).isLessThanOrEqualTo(Disk.BLOCK);
        assertThat(node.replay(Address.of(slice), "b")).isPresent();
        restart();
        assertThat(node.drain("b"))
                .hasSize(2)
                .allSatisfy(bytes -> assertThat(bytes).isEmpty());
        assertNothingRemains();
        assertThat(node.replay(Address.of(slice), "b")).isPresent();
        assertThat(node.drain("b")).containsExactly(new byte[0]);
        assertNothingRemains();
    }
}
