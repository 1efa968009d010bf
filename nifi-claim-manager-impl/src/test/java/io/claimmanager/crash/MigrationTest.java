package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.MissingFlowFileException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A FlowFile moves to another session, which commits while its last bytes are still in the first session's heap. */
class MigrationTest extends OnARig {

    private static final byte[] HEAD = bytes(20_000);
    private static final byte[] TAIL = bytes(500);
    private static final byte[] OTHER = bytes(3000);

    @ParameterizedTest
    @ValueSource(strings = {"ingest", "every-commit", "periodic"})
    void ifTheBytesNeverArriveThatFlowFileAloneIsMissing(String durability) throws IOException {
        settings.durability(durability);
        start();
        migrateAndCommit();
        node.ingest("b", OTHER);
        rig.pass(Duration.ofSeconds(1));

        cutAndStart();

        node.ingest("b", OTHER);
        assertMissing();
        assertThat(node.drain("b")).containsExactly(OTHER, OTHER);
    }

    @Test
    void aKillUndoesNoLaterCommitForTheBytesThatNeverArrived() throws IOException {
        settings.durability("periodic");
        start();
        migrateAndCommit();
        node.ingest("b", OTHER);

        rig.kill(node);
        start();

        assertMissing();
        assertThat(node.drain("b")).containsExactly(OTHER);
    }

    @Test
    void aSessionThatKeepsMigratingLosesAtMostItsLastFlowFile() throws IOException {
        start();
        ProcessSession first = node.session();
        migrateAndCommit(first, "b");
        migrateAndCommit(first, "b");
        migrateAndCommit(first, "a");

        rig.kill(node);
        start();

        assertThat(node.drain("b")).hasSize(2).allSatisfy(MigrationTest::assertWhole);
        assertMissing();
    }

    @Test
    void bytesThatArriveLaterAreCoveredByTheNextBarrier() throws IOException {
        start();
        migrateAndCommit().commit();
        rig.pass(Duration.ofSeconds(1));

        cutAndStart();

        assertThat(node.drain("a")).singleElement().satisfies(MigrationTest::assertWhole);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOST", "HALVED", "ZEROED", "GARBLED"})
    void bytesThatArriveLaterAndAreCutOffAreNeverReadWrong(Damage damage) throws IOException {
        start();
        ProcessSession first = migrateAndCommit();
        node.ingest("b", OTHER);
        first.commit();

        rig.kill(node);
        disk.restartAfterPowerCut(() -> true, file -> damage);
        start();

        try {
            assertThat(node.drain("a")).singleElement().satisfies(MigrationTest::assertWhole);
        } catch (MissingFlowFileException allowed) {
            assertThat(node.queue("a").size().getObjectCount()).isZero();
        }
        assertThat(node.drain("b")).containsExactly(OTHER);
    }

    /** Returns the first session, which has not flushed. */
    private ProcessSession migrateAndCommit() {
        return migrateAndCommit(node.session(), "a");
    }

    private ProcessSession migrateAndCommit(ProcessSession first, String queue) {
        FlowFile flowFile = first.write(first.create(), out -> {
            out.write(HEAD);
            out.write(TAIL);
        });
        ProcessSession second = node.session();
        first.migrate(second, List.of(flowFile));
        second.transfer(flowFile, TestNode.to(queue));
        second.commit();
        return first;
    }

    private void assertMissing() {
        assertThatThrownBy(() -> node.drain("a")).isInstanceOf(MissingFlowFileException.class);
    }

    private static void assertWhole(byte[] content) {
        assertThat(content).hasSize(HEAD.length + TAIL.length).startsWith(HEAD).endsWith(TAIL);
    }
}
