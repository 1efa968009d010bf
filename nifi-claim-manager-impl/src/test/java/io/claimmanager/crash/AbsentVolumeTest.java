package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.testkit.TestNode;
import io.claimmanager.testkit.TestNode.Bulletin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node starts while one of its volumes is not mounted. */
class AbsentVolumeTest extends OnARig {

    private static final byte[] FIRST = bytes(20_000);
    private static final byte[] SECOND = bytes(30_000);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAbsentContainerUndoesNoCommit(boolean mountPointRemains) throws IOException {
        start();
        node.ingest("a", FIRST);
        Steps.rewrite(node, "a", "b", SECOND);
        rig.kill(node);
        Path container = node.contentDirectory();
        Path away = unmount(container);
        if (mountPointRemains) {
            Files.createDirectory(container);
        }

        assertThatThrownBy(this::start)
                .hasMessageContaining(container.toString())
                .hasMessageContaining("mount");

        mount(away, container);
        start();
        assertThat(node.drain("b")).containsExactly(SECOND);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void contentOutlastsTheAbsenceOfTheFlowFileRepository(boolean archive) throws IOException {
        Path away = startWithoutFlowFileRepository(archive);
        rig.pass(Duration.ofHours(1));
        assertThat(node.bulletins())
                .extracting(Bulletin::message)
                .singleElement()
                .asString()
                .contains(node.flowFileDirectory().toString());
        node.close();
        start();
        rig.pass(Duration.ofHours(1));
        node.close();

        mount(away, node.flowFileDirectory());
        start();

        rig.pass(Duration.ofHours(8));
        assertThat(node.drain("a")).containsExactlyInAnyOrder(FIRST, SECOND);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void unexplainedContentGoesAfterTheRetentionPeriod(boolean archive) throws IOException {
        disk.deleteTree(startWithoutFlowFileRepository(archive));

        assertThat(Census.leftovers(rig)).isEmpty();
    }

    @Test
    void theContentOfAMissingSwapFileIsKeptWholeThoughItsSegmentWasFinishedBeforeTheCommit() throws IOException {
        byte[] large = bytes(9 << 20);
        start();
        ProcessSession session = node.session("a");
        for (byte[] content : List.of(large, FIRST)) {
            session.transfer(session.importFrom(new ByteArrayInputStream(content), session.create()), TestNode.to("a"));
        }
        rig.scheduler().run("Finisher");
        session.commit();
        node.swapOut("a", 2);
        rig.kill(node);
        unmount(node.flowFileDirectory().resolve("swap"));

        start();

        assertThat(Census.files(node.contentDirectory().resolve("claim-manager/archive")))
                .extracting(Files::size)
                .contains((long) large.length, (long) FIRST.length);
    }

    /** The content is older than the retention period, so its age alone would not save it. */
    private Path startWithoutFlowFileRepository(boolean archive) throws IOException {
        settings.archive(archive).segmentSize("1 KB");
        start();
        node.ingest("a", FIRST, SECOND);
        node.close();
        rig.clock().advance(Duration.ofDays(1));
        Path away = unmount(node.flowFileDirectory());
        start();
        return away;
    }

    private Path unmount(Path directory) throws IOException {
        Path away = rig.home().resolve("unmounted");
        disk.move(directory, away);
        return away;
    }

    private void mount(Path away, Path directory) throws IOException {
        disk.deleteTree(directory);
        disk.move(away, directory);
    }
}
