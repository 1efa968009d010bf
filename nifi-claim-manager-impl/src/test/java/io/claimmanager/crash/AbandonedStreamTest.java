package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.flowfile.FlowFile;
import org.junit.jupiter.api.Test;

/** NiFi's load balancing never closes the stream that it was sending when its peer failed. */
class AbandonedStreamTest extends OnARig {

    @Test
    void anAbandonedStreamKeepsNoDeletedFileOpen() throws IOException {
        start();
        InputStream abandoned = begin(node.ingest("a", bytes(200_000)));
        node.drain("a");

        passHalfAMinute();

        assertThat(disk.openFiles()).noneMatch(file -> file.startsWith(node.contentDirectory()));
        assertThatThrownBy(abandoned::readAllBytes).isInstanceOf(ContentNotFoundException.class);
    }

    @Test
    void anAbandonedStreamStopsNoHoleAndNeverReadsOne() throws IOException {
        start();
        InputStream abandoned = begin(node.ingest("a", bytes(200_000)));
        node.ingest("b", bytes(100));
        node.drain("a");

        passHalfAMinute();

        assertThat(disk.allocatedBytes(node.contentDirectory())).isLessThan(20_000);
        assertThatThrownBy(abandoned::readAllBytes).isInstanceOf(ContentNotFoundException.class);
    }

    @Test
    void aSlowReaderOfAQueuedFlowFileGoesOnAfterItsNeighbourIsReclaimed() throws IOException {
        start();
        byte[] content = bytes(200_000);
        node.ingest("b", bytes(300_000));
        try (InputStream slow = begin(node.ingest("a", content))) {
            node.drain("b");

            passHalfAMinute();

            assertThat(disk.allocatedBytes(node.contentDirectory())).isLessThan(230_000);
            assertThat(slow.readAllBytes()).isEqualTo(Arrays.copyOfRange(content, 1, content.length));
        }
    }

    /** In short ticks, so that each step runs as often as it does in a node. */
    private void passHalfAMinute() throws IOException {
        for (int i = 0; i < 3; i++) {
            rig.pass(Duration.ofSeconds(10));
        }
    }

    private InputStream begin(List<FlowFile> ingested) throws IOException {
        InputStream in = node.content().read(((FlowFileRecord) ingested.getFirst()).getContentClaim());
        assertThat(in.read()).isNotNegative();
        return in;
    }
}
