package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Zeros are written ahead in the journal, so that a small barrier need not sync a new length. */
class JournalPaddingTest extends OnARig {

    @Test
    void mostSmallBarriersLeaveTheLengthAlone() throws IOException {
        start();
        Set<Long> lengths = new HashSet<>();
        for (int i = 0; i < 200; i++) {
            node.ingest("a", bytes(10));
            lengths.add(Files.size(Census.journal(rig.home())));
        }

        assertThat(lengths).hasSizeLessThan(10);
    }

    @Test
    void commitsWrittenOverTheZerosSurviveACutWithoutAWarning() throws IOException {
        start();
        List<byte[]> ingested = new ArrayList<>();
        for (int i = 1; i <= 100; i++) {
            ingested.add(bytes(i));
            node.ingest("a", ingested.getLast());
        }
        Path journal = Census.journal(rig.home());
        assertThat(Files.size(journal)).isGreaterThan(Journals.frames(journal).length);

        cutAndStart();

        assertThat(node.drain("a")).containsExactlyInAnyOrderElementsOf(ingested);
        assertThat(logs.lines()).noneMatch(line -> line.startsWith("WARN") || line.startsWith("ERROR"));
    }

    @Test
    void aCleanStopLeavesNoZerosForStockToWarnOf() throws IOException {
        start();
        node.ingest("a", bytes(10));
        node.close();

        Path journal = Census.journal(rig.home());
        assertThat(journal).hasBinaryContent(Journals.frames(journal));
    }
}
