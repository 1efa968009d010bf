package io.claimmanager.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverflowTest {

    /** NiFi's reader decodes an overflow file, and ours the frames around it. */
    @Test
    void commitsInAndAroundOverflowFilesAreAllRecovered(@TempDir Path home) throws IOException {
        List<String> committed = new ArrayList<>();
        TestNode killed = TestNode.ours(home).start();
        for (int length : List.of(1, 1 << 20, 1 << 20, 1)) {
            ProcessSession session = killed.session();
            for (int i = 0; i < 7; i++) {
                FlowFile flowFile = session.putAttribute(session.create(), "text", "x".repeat(length));
                session.transfer(flowFile, TestNode.to("a"));
                committed.add(describe(flowFile));
            }
            session.commit();
        }
        killed.kill();
        assertThat(killed.flowFileDirectory().resolve("journals")).isDirectoryContaining("glob:**/overflow-*");

        try (TestNode node = TestNode.ours(home).start()) {
            assertThat(node.session("a").get(100).stream().map(OverflowTest::describe))
                    .containsExactlyInAnyOrderElementsOf(committed);
        }
    }

    private static String describe(FlowFile flowFile) {
        return flowFile.getAttribute("uuid") + " "
                + flowFile.getAttribute("text").length();
    }
}
