package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.List;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecord;
import org.apache.nifi.controller.repository.StatelessBridgeFlowFileRepository;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stateless group commits to NiFi's bridge, which lowers counts behind our back and journals nothing. */
class StatelessGroupTest extends NodeCase {
    @BeforeEach
    void startWithoutArchive() throws IOException {
        start(rig.node().archive(false).queues("a", "b", "c", "inner"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void outputWithNoCountAndNoRecordSurvivesASlowInvocation(boolean besideAQueuedFlowFile) throws IOException {
        if (besideAQueuedFlowFile) {
            ingest("a", Payloads.of(KB));
        }
        byte[] bytes = Payloads.of(MB);
        FlowFileRecord output = drainOutput(bytes);

        System.gc();
        settle();
        node.content().incrementClaimaintCount(output.getContentClaim());
        StandardRepositoryRecord record = new StandardRepositoryRecord(node.queue("b"));
        record.setWorking(output, false);
        record.setDestination(node.queue("b"));
        node.flowFiles().updateRepository(List.of(record));
        node.queue("b").put(output);
        settle();

        assertThat(node.drain("b")).containsExactly(bytes);
        dropAll("a");
        assertNothingRemains();
    }

    @Test
    void outputThatTheGroupAbandonsGoesOnceNothingCanReachIt() throws IOException {
        WeakReference<ContentClaim> output =
                new WeakReference<>(drainOutput(Payloads.of(MB)).getContentClaim());

        await().until(() -> {
            System.gc();
            return output.refersTo(null);
        });

        assertNothingRemains();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGroupThatNeverTouchesTheJournalStillFreesItsContent(boolean droppedAfterSealing) throws IOException {
        writeInGroup(Payloads.of(100 * KB));
        if (droppedAfterSealing) {
            settle();
        }
        ProcessSession session = groupSession();
        session.transfer(session.write(session.get(), InputStream::transferTo), to("inner"));
        session.commit();
        session.remove(session.get());
        session.commit();

        assertThat(content().active()).isNotEmpty();
        assertNothingRemains();
    }

    /** Does what NiFi does with the output of an invocation: it gives up the count until the group commits. */
    private FlowFileRecord drainOutput(byte[] bytes) {
        writeInGroup(bytes);
        FlowFileRecord output = node.queue("inner").poll(new HashSet<>());
        node.queue("inner").acknowledge(output);
        node.content().decrementClaimantCount(output.getContentClaim());
        return output;
    }

    private void writeInGroup(byte[] bytes) {
        ProcessSession session = groupSession();
        session.transfer(session.write(session.create(), out -> out.write(bytes)), to("inner"));
        session.commit();
    }

    private ProcessSession groupSession() {
        StatelessBridgeFlowFileRepository bridge =
                new StatelessBridgeFlowFileRepository(node.flowFiles(), node.claims());
        bridge.initialize(node.claims());
        return Overrides.session(node.context("inner"), "getFlowFileRepository", bridge);
    }
}
