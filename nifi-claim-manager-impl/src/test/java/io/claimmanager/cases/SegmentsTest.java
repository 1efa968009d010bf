package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.config.Settings;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;

/** When segments are made and sealed, and how many are open. */
class SegmentsTest extends NodeCase {
    private static final int MANY = 1500;
    private static final int MOST_OPEN = 800;

    @Test
    void aSegmentIsSealedOnceIdleAndNeverWrittenAgain() throws IOException {
        start(rig.node().set(Settings.SEGMENT_IDLE_TIME, "10 secs"));
        Address first = ingest("a", Payloads.of(KB));
        rig.pass(Duration.ofSeconds(9));
        assertThat(ingest("a", Payloads.of(KB)).id())
                .as("not idle for long enough")
                .isEqualTo(first.id());

        rig.pass(Duration.ofSeconds(12));
        assertThat(openContentFiles()).isEmpty();
        Fault writes = rig.disk().on(Operation.WRITE).under(node.file(first)).watch();
        assertThat(ingest("a", Payloads.of(KB)).id()).isNotEqualTo(first.id());
        restart();
        ingest("a", Payloads.of(KB));

        assertThat(writes.hits()).isZero();
        assertThat(node.file(first)).hasSize(2 * KB);
    }

    @Test
    void aSlowWriterIsNeitherSealedNorReclaimed() throws IOException {
        start(rig.node().archive(false));
        ingestAndDrop(Payloads.of(100 * KB));
        byte[] bytes = Payloads.of(400 * KB);
        ProcessSession session = node.session();

        FlowFile slow = session.write(session.create(), out -> {
            out.write(bytes, 0, 200 * KB);
            rig.pass(Duration.ofHours(1));
            out.write(bytes, 200 * KB, 200 * KB);
        });
        rig.pass(Duration.ofHours(1));
        session.transfer(slow, to("a"));
        session.commit();
        settle();

        assertThat(node.drain("a")).containsExactly(bytes);
    }

    @Test
    void aTrickleDoesNotKeepOneSegmentOpenForEver() throws IOException {
        start(rig.node().archive(false));
        Address first = ingestAndDrop(Payloads.of(KB));

        for (int i = 0; i < 40; i++) {
            rig.pass(Duration.ofSeconds(2));
            ingestAndDrop(Payloads.of(KB));
        }

        assertThat(node.file(first)).doesNotExist();
    }

    @Test
    void theNextSegmentIsReadyBeforeTheCurrentOneFills() throws IOException {
        start(rig.node().archive(false).segmentSize("50 KB"));
        ingest("a", Payloads.of(KB));

        for (int i = 0; i < 200; i++) {
            rig.scheduler().runNudged();
            long created = rig.disk().count(Operation.CREATE) + rig.disk().count(Operation.SYNC_DIRECTORY);
            ingest("a", Payloads.of(20 * KB));
            assertThat(rig.disk().count(Operation.CREATE) + rig.disk().count(Operation.SYNC_DIRECTORY))
                    .isEqualTo(created);
        }

        dropAll("a");
        assertNothingRemains();
    }

    @Test
    void descriptorsStayBoundedWhenOneSessionAppendsToAndThenReadsManyFlowFiles() throws IOException {
        start(rig.node().archive(false));
        List<byte[]> contents = Payloads.many(MANY, 10 * KB);
        ProcessSession session = node.session();
        List<FlowFile> appended = new ArrayList<>();
        for (byte[] bytes : contents) {
            appended.add(session.append(session.create(), out -> out.write(bytes))); // each keeps its stream open
        }
        assertThat(openContentFiles()).hasSizeLessThan(MOST_OPEN);
        session.transfer(appended, to("a"));
        session.commit();
        assertThat(content().active()).hasSize(MANY);

        assertSameContents(node.drain("a"), contents);

        assertThat(openContentFiles()).hasSizeLessThan(MOST_OPEN);
        assertNothingRemains();
    }

    @Test
    void descriptorsStayBoundedWhenBackgroundWorkFallsBehind() throws IOException {
        start(rig.node().archive(false).segmentSize("1 KB").durability("periodic"));

        for (byte[] bytes : Payloads.many(MANY, KB)) {
            ingest("a", bytes);
        }

        assertThat(openContentFiles()).hasSizeLessThan(MOST_OPEN);
    }
}
