package io.claimmanager.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestNodeTest {

    private static final byte[] ONE = "one".getBytes(UTF_8);
    private static final byte[] TWO = "two".getBytes(UTF_8);

    @TempDir
    Path home;

    @Test
    void queuedAndSwappedFlowFilesComeBackAfterAKill() throws IOException {
        TestNode node = TestNode.stock(home).archive(false).start();
        node.ingest("a", ONE, TWO);
        assertThat(node.swapOut("a", 1)).hasSize(1);
        assertThat(node.queue("a").size().getObjectCount()).isEqualTo(2);
        node.checkpoint();
        node.kill();

        try (TestNode again = TestNode.stock(home).archive(false).start()) {
            assertThat(again.drain("a")).containsExactlyInAnyOrder(ONE, TWO);
        }
    }

    @Test
    void flowFilesAreRoutedDroppedReplayedAndDownloaded() throws IOException {
        try (TestNode node = TestNode.stock(home).archive(false).start()) {
            Address dropped = Address.of(node.ingest("a", ONE, TWO).getLast());
            ProcessSession session = node.session("a");
            for (FlowFile flowFile : session.get(2)) {
                session.transfer(
                        flowFile, Address.of(flowFile).equals(dropped) ? TestNode.to() : TestNode.to("b", "c"));
            }
            session.commit();

            assertThat(node.download(dropped)).isEqualTo(TWO);
            assertThat(node.replay(dropped, "c")).isPresent();
            assertThat(node.drain("b")).containsExactly(ONE);
            assertThat(node.drain("c")).containsExactlyInAnyOrder(ONE, TWO);
        }
    }
}
