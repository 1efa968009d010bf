package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;

/** A download has no length, so one whose file recovery had cut short would end early without an error. */
class SliceParentTest extends OnARig {

    private static final int SLICE = 1000;

    private final byte[] content = bytes(3000);

    @Test
    void recoveryKeepsAllOfAParentWhoseHeadAloneWasCommitted() throws IOException {
        start();
        ProcessSession session = node.session();
        FlowFile parent = session.write(session.create(), out -> out.write(content));
        session.transfer(session.clone(parent, 0, SLICE), TestNode.to("a"));
        session.remove(parent);
        session.commit();

        cutAndStart();

        assertThat(node.download(Address.of(parent))).isEqualTo(content);
    }

    @Test
    void recoveryKeepsAllOfAnArchivedFileWhoseHeadWasReplayed() throws IOException {
        settings.archive(true).segmentSize("1 KB");
        start();
        ProcessSession session = node.session();
        FlowFile dropped = session.write(session.create(), out -> out.write(content));
        session.remove(dropped);
        session.commit();
        rig.pass(Duration.ofSeconds(5));
        Address whole = Address.of(dropped);
        assertThat(node.replay(new Address(whole.container(), whole.section(), whole.id(), 0, SLICE), "a"))
                .isPresent();

        cutAndStart();

        assertThat(node.download(whole)).isEqualTo(content);
    }
}
