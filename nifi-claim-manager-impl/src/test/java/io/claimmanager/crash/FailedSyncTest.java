package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.reporting.Severity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One sync fails, and the next would succeed although the data is gone. */
class FailedSyncTest extends OnARig {

    private static final byte[] OLD = bytes(20_000);
    private static final byte[] NEW = bytes(30_000);

    enum Target {
        CONTENT,
        CONTENT_DIRECTORY,
        JOURNAL
    }

    private Path oldFile;

    @BeforeEach
    void ingestOne() throws IOException {
        settings.segmentSize("1 KB");
        start();
        oldFile = node.file(Address.of(node.ingest("a", OLD).getFirst()));
    }

    @AfterEach
    void abandon() throws IOException {
        rig.kill(node);
    }

    @ParameterizedTest
    @EnumSource
    void nothingMoreIsAcknowledgedAndOneBulletinSaysWhy(Target target) {
        Fault fault = failOnce(target);

        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> node.ingest("c", NEW)).isInstanceOf(ProcessException.class);
        }

        assertThat(fault.hits()).isEqualTo(1);
        assertThat(node.bulletins()).singleElement().satisfies(bulletin -> {
            assertThat(bulletin.severity()).isEqualTo(Severity.ERROR);
            assertThat(bulletin.message()).contains("Input/output error").containsIgnoringCase("restart");
        });
    }

    @ParameterizedTest
    @EnumSource
    void nothingMoreIsDestroyed(Target target) throws IOException {
        failTheBarrierAfterARewrite(target);
        catchThrowable(node::checkpoint);
        catchThrowable(() -> rig.pass(Duration.ofMinutes(5)));

        assertThat(oldFile).hasBinaryContent(OLD);
        cutAndStart();
        assertOneWholeState();
    }

    @ParameterizedTest
    @EnumSource
    void aRestartRewritesWhatTheFailedSyncDropped(Target target) throws IOException {
        failTheBarrierAfterARewrite(target);
        rig.kill(node);
        start();
        assertThat(Census.contents(node, "b")).containsExactly(NEW);
        rig.pass(Duration.ofSeconds(30));

        cutAndStart();

        assertThat(node.drain("b")).containsExactly(NEW);
    }

    @ParameterizedTest
    @EnumSource
    void anOrderlyStopDoesNotPassTheLossOffAsDurable(Target target) throws IOException {
        failTheBarrierAfterARewrite(target);
        catchThrowable(node::close);
        assertThat(disk.openFiles()).isEmpty();
        start();
        rig.pass(Duration.ofSeconds(30));

        cutAndStart();

        assertOneWholeState();
    }

    @Test
    void aRestartRewritesTheJournalBeforeItVouchesForIt() throws IOException {
        byte[][] manyPagesOfRecords = Collections.nCopies(50, NEW).toArray(byte[][]::new);
        failOnce(Target.JOURNAL);
        assertThatThrownBy(() -> node.ingest("c", manyPagesOfRecords)).isInstanceOf(ProcessException.class);
        rig.kill(node);
        try (Fault beforeTheCheckpoint = disk.on(Operation.MOVE).run(path -> disk.stop())) {
            assertThatThrownBy(this::start).isInstanceOf(IOException.class);
        }

        cutAndStart();

        assertThat(node.drain("a")).containsExactly(OLD);
    }

    private void assertOneWholeState() {
        List<byte[]> before = node.drain("a");
        assertThat(node.drain("b")).containsExactly(before.isEmpty() ? new byte[][] {NEW} : new byte[0][]);
        assertThat(before)
                .hasSizeLessThan(2)
                .allSatisfy(content -> assertThat(content).isEqualTo(OLD));
    }

    private void failTheBarrierAfterARewrite(Target target) {
        Steps.rewrite(node, "a", "b", NEW);
        Fault fault = failOnce(target);
        catchThrowable(() -> rig.pass(Duration.ofSeconds(2)));
        assertThat(fault.hits()).isEqualTo(1);
    }

    private Fault failOnce(Target target) {
        Fault fault = switch (target) {
            case CONTENT -> disk.on(Operation.SYNC).under(node.contentDirectory());
            case CONTENT_DIRECTORY -> disk.on(Operation.SYNC_DIRECTORY).under(node.contentDirectory());
            case JOURNAL -> disk.on(Operation.SYNC).where(EveryCut::isJournal);
        };
        return fault.times(1).fail();
    }
}
