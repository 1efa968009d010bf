package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.nifi.processor.exception.FlowFileAccessException;
import org.apache.nifi.processor.exception.ProcessException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both repositories share one small volume. */
class FullDiskTest extends OnARig {

    private static final long CAPACITY = 48 << 20;

    @ParameterizedTest
    @CsvSource({"false, 50 KB", "false, 8 MB", "true, 1 MB"})
    void ingestFailsCleanlyAndResumesOnceTheFlowHasDrained(boolean archive, String segmentSize) throws IOException {
        disk.setCapacity(CAPACITY);
        settings.archive(archive).segmentSize(segmentSize);
        start();

        for (int round = 0; round < 2; round++) {
            List<byte[]> accepted = ingestUntilRefused();
            assertThat(accepted.size() * 300_000L).isGreaterThan(CAPACITY / 3);
            assertDrains(accepted);
            rig.pass(Duration.ofSeconds(20));
        }
    }

    @Test
    void theFlowDrainsEvenIfAnotherProgramTakesTheLastByte() throws IOException {
        disk.setCapacity(CAPACITY);
        settings.segmentSize("50 KB");
        start();
        List<byte[]> accepted = ingestUntilRefused();
        disk.setForeignBytes(disk.volume(rig.home()).usable());

        for (int i = 0; i < 200; i++) {
            Steps.route(node, i % 2 == 0 ? "a" : "b", i % 2 == 0 ? "b" : "a");
        }
        assertDrains(accepted);
        rig.pass(Duration.ofSeconds(20));

        node.ingest("a", bytes(300_000));
        cutAndStart();
        assertThat(node.drain("a")).containsExactly(bytes(300_000));
    }

    @Test
    void aNodeCutOffWithAFullDiskStartsWithAllThatItAccepted() throws IOException {
        disk.setCapacity(CAPACITY);
        start();
        List<byte[]> accepted = ingestUntilRefused();
        disk.setForeignBytes(disk.volume(rig.home()).usable());

        cutAndStart();

        assertDrains(accepted);
    }

    private List<byte[]> ingestUntilRefused() throws IOException {
        rig.pass(Duration.ofSeconds(2));
        List<byte[]> accepted = new ArrayList<>();
        for (int refusals = 0; refusals < 3; ) {
            byte[] content = bytes(300_000 + accepted.size());
            try {
                node.ingest("a", content);
                accepted.add(content);
            } catch (FlowFileAccessException | ProcessException e) {
                assertThat(e).rootCause().hasMessageMatching("(?is).*(space|full).*");
                refusals++;
            }
        }
        return accepted;
    }

    private void assertDrains(List<byte[]> expected) {
        List<byte[]> drained = new ArrayList<>(node.drain("a"));
        drained.sort(Comparator.comparingInt(content -> content.length));
        assertThat(drained).hasSameSizeAs(expected);
        for (int i = 0; i < expected.size(); i++) {
            Contents.requireSame(expected.get(i), drained.get(i), "FlowFile " + i);
        }
    }
}
