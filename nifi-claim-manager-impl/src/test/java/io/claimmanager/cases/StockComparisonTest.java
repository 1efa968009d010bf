package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.TestNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.MissingFlowFileException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our content repository answers as NiFi's own does. Where it differs on purpose, a test here shows both answers. */
class StockComparisonTest extends NodeCase {
    @TempDir
    Path stockHome;

    private TestNode stock;

    @BeforeEach
    void startBoth() throws IOException {
        stock = stock(stockHome).archive(false).start();
        start(rig.node().archive(false).segmentSize("200 KB").durability("periodic"));
    }

    @AfterEach
    void stopStock() throws IOException {
        stock.close();
    }

    @Test
    void aRandomSequenceOfContentOperationsGivesTheSameAnswers() throws Exception {
        Path scratch = stockHome.resolve("scratch");
        for (long seed = 1; seed <= 3; seed++) {
            List<String> expected = new ContentScript(stock.content(), scratch, seed).run(800);
            ContentScript script = new ContentScript(node.content(), scratch, seed);
            List<String> actual = new ArrayList<>();

            alongside(List.of(() -> actual.addAll(script.run(800))));

            for (int step = 0; step < expected.size(); step++) {
                assertThat(actual.get(step)).as("seed %d, step %d", seed, step).isEqualTo(expected.get(step));
            }
            assertThat(actual).hasSameSizeAs(expected).anyMatch(line -> line.contains("throws"));
        }
    }

    @Test
    void shortContentIsNotFoundWhereStockOffersItAndEndsEarly() throws IOException {
        ContentClaim theirs = shortened(stock);
        ContentClaim ours = shortened(node);

        assertThat(stock.content().isAccessible(theirs)).isTrue();
        assertThat(stock.content().exportTo(theirs, OutputStream.nullOutputStream()))
                .isEqualTo(KB);
        assertThat(node.content().isAccessible(ours)).isFalse();
        assertThatThrownBy(() -> node.content().exportTo(ours, OutputStream.nullOutputStream()))
                .isInstanceOfSatisfying(
                        ContentNotFoundException.class,
                        e -> assertThat(e.getMissingClaim()).isSameAs(ours));
    }

    @Test
    void removeLeavesTheFileToTheBarrierWhereStockDeletesAtOnce() throws IOException {
        assertThat(removed(stock)).doesNotExist();
        Path ours = removed(node);

        rig.scheduler().run("Reclaimer");
        assertThat(ours).exists();
        rig.scheduler().run("Barrier");
        rig.scheduler().run("Reclaimer");
        assertThat(ours).doesNotExist();
    }

    @Test
    void aMissingFileFailsARewriteWhereStockEmptiesTheFlowFile() throws IOException {
        assertThat(rewriteWithoutFile(stock).getSize()).isZero();
        assertThatThrownBy(() -> rewriteWithoutFile(node)).isInstanceOf(MissingFlowFileException.class);
    }

    private static ContentClaim shortened(TestNode on) throws IOException {
        FlowFile flowFile = on.ingest("a", Payloads.of(MB)).getFirst();
        try (RandomAccessFile file =
                new RandomAccessFile(on.file(Address.of(flowFile)).toFile(), "rw")) {
            file.setLength(KB);
        }
        return ((FlowFileRecord) flowFile).getContentClaim();
    }

    private static Path removed(TestNode on) throws IOException {
        ContentClaim claim = on.content().create(false);
        on.content().importFrom(new ByteArrayInputStream(Payloads.of(MB)), claim);
        on.content().decrementClaimantCount(claim);
        assertThat(on.content().remove(claim)).isTrue();
        ResourceClaim file = claim.getResourceClaim();
        return on.contentDirectory().resolve(file.getSection()).resolve(file.getId());
    }

    private static FlowFile rewriteWithoutFile(TestNode on) throws IOException {
        Files.delete(on.file(Address.of(on.ingest("a", Payloads.of(MB)).getFirst())));
        ProcessSession session = on.session("a");
        try {
            return session.write(session.get(), InputStream::transferTo);
        } finally {
            session.rollback();
        }
    }
}
