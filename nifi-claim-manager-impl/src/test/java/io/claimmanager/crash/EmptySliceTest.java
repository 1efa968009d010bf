package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.apache.nifi.controller.queue.clustered.ContentRepositoryFlowFileAccess;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;

class EmptySliceTest extends OnARig {

    @Test
    void anEmptySliceOfReclaimedContentCanStillBeSentToAnotherNode() throws IOException {
        start();
        node.ingest("a", bytes(200_000));
        ProcessSession session = node.session("a");
        FlowFile whole = session.get();
        FlowFile slice = session.clone(whole, 100_000, 0);
        session.transfer(slice, TestNode.to("b"));
        session.remove(whole);
        session.commit();

        rig.pass(Duration.ofSeconds(30));

        assertThat(disk.allocatedBytes(node.contentDirectory())).isLessThan(20_000);
        try (InputStream in = new ContentRepositoryFlowFileAccess(node.content()).read((FlowFileRecord) slice)) {
            assertThat(in).isEmpty();
        }
    }
}
