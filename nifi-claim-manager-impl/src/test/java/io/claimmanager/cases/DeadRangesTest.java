package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.claimmanager.config.ArchiveSettings;
import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dead ranges are given back wherever they lie, and are then refused, never read as zeros. */
class DeadRangesTest extends NodeCase {
    private final byte[] kept = Payloads.of(KB);
    private final byte[] dropped = Payloads.of(MB);
    private Address survivor;
    private Address dead;

    @ParameterizedTest
    @CsvSource({"0, 3", "1, 2", "3, 0"})
    void diskFollowsLiveBytesAtTheHeadInTheMiddleAndAtTheTail(int deadBefore, int deadAfter) throws IOException {
        start(rig.node().archive(false));
        Payloads.fill(node, "b", deadBefore, MB + 1);
        survivor = ingest("a", kept);
        Payloads.fill(node, "b", deadAfter, MB + 1);
        settle();

        dropAll("b");
        settle();

        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
        assertThat(node.drain("a")).containsExactly(kept);
        assertNothingRemains();
    }

    @Test
    void aSegmentIsTrimmedAgainAsMoreOfItDies() throws IOException {
        start(rig.node().archive(false));
        ingest("b", Payloads.of(MB));
        writeSurvivorAndDeadNeighbour();
        settle();
        assertThat(allocated(survivor)).isEqualTo(MB + Disk.BLOCK);

        restart();
        dropAll("b");
        settle();

        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
        assertThat(node.drain("a")).containsExactly(kept);
    }

    @Test
    void rolledBackAndIntermediateWritesAreGivenBack() throws IOException {
        start(rig.node().archive(false));
        ProcessSession session = node.session();
        session.write(session.create(), out -> out.write(dropped));
        session.rollback();
        FlowFile twice =
                session.write(session.write(session.create(), out -> out.write(dropped)), out -> out.write(kept));
        session.transfer(twice, to("a"));
        session.commit();

        settle();

        assertThat(allocated(Address.of(twice))).isEqualTo(Disk.BLOCK);
        assertThat(node.drain("a")).containsExactly(kept);
    }

    @Test
    void aReclaimedRangeIsUnavailableAlsoAfterRestartsAndAPowerCut() throws IOException {
        punchAHole();
        assertUnavailable(dead);

        rig.cutPower(node);
        restart();
        assertUnavailable(dead);
        start(rig.node().archive(true));
        assertUnavailable(dead);

        assertThat(node.download(survivor)).isEqualTo(kept);
        assertThat(node.replay(survivor, "a")).isPresent();
        assertThat(node.drain("a")).containsExactly(kept, kept);
        settle();
        assertThat(content().archived()).as("a file with holes is not archived").isEmpty();
        assertUnavailable(dead);
    }

    @Test
    void holesFromAnEarlierRunCountNeitherAsPinnedNorAsReclaimedAgain() throws IOException {
        punchAHole();

        restart();
        rig.scheduler().runNudged();
        assertThat(accounts().pinnedDead()).isZero();
        settle();

        assertThat(status().reclaiming().bytesReclaimed()).isZero();
    }

    @Test
    void whatDiedInASegmentWithHolesJustBeforeAStopIsGivenBackAfterIt() throws IOException {
        start(rig.node().archive(false));
        ingest("b", Payloads.of(MB));
        writeSurvivorAndDeadNeighbour();
        settle();
        dropAll("b");

        restart();
        settle();

        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
        assertThat(node.drain("a")).containsExactly(kept);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, Integer.MAX_VALUE})
    void aDamagedSwapFileHarmsNoOtherFlowFileInASegmentWithHoles(int bytesLost) throws IOException {
        start(rig.node().archive(false));
        byte[] swapped = Payloads.of(20 * KB);
        ingest("b", swapped);
        node.swapOut("b", 1);
        writeSurvivorAndDeadNeighbour();
        settle();
        assertThat(content().holeMarkers()).hasSize(1);
        Path swapFile = Path.of(
                node.swapManager().recoverSwapLocations(node.queue("b"), null).getFirst());
        node.close();
        byte[] whole = Files.readAllBytes(swapFile);
        Files.write(swapFile, Arrays.copyOf(whole, Math.max(0, whole.length - bytesLost)));

        restart();
        settle();
        assertThat(node.drain("a")).containsExactly(kept);
        settle();

        node.close();
        Files.write(swapFile, whole);
        restart();
        assertThat(node.drain("b")).containsExactly(swapped);
    }

    @Test
    void aPowerCutAtAnyStepOfTrimmingLeavesTheRangeWholeOrUnavailable() throws IOException {
        int whole = 0;
        boolean finished = false;
        for (int changes = 0; !finished; changes++) {
            start(rig.node().archive(false).set(Settings.RESERVE, "0 B"));
            writeSurvivorAndDeadNeighbour();
            sealAndRelease();
            rig.scheduler().run("Trimmer");
            rig.clock().advance(Duration.ofSeconds(10));
            rig.disk().stopAfter(changes);
            catchThrowable(() -> rig.scheduler().run("Trimmer"));
            finished = !rig.disk().isStopped();
            rig.cutPower(node);
            restart();

            if (node.isAvailable(dead)) {
                assertThat(node.download(dead)).isEqualTo(dropped);
                whole++;
            } else {
                assertUnavailable(dead);
            }
            assertThat(node.drain("a")).containsExactly(kept);
            assertNothingRemains();
        }
        assertThat(whole).isPositive();
    }

    @Test
    void aDownloadThatRunsIntoAHoleFailsThere() throws IOException {
        punchAHole();
        Address both = new Address(survivor.container(), survivor.section(), survivor.id(), 0, KB + MB);

        assertThatThrownBy(() -> node.download(both)).isInstanceOf(ContentNotFoundException.class);
        assertThat(node.replay(both, "c")).isEmpty();
    }

    @Test
    void noHoleIsPunchedUnderADownloadThatHasBegun() throws IOException {
        start(rig.node().archive(false));
        writeSurvivorAndDeadNeighbour();
        ResourceClaim file = node.claims().newResourceClaim(dead.container(), dead.section(), dead.id(), false, false);

        try (InputStream download = node.content().read(new StandardContentClaim(file, dead.offset()))) {
            settle();
            assertThat(download.readNBytes(MB)).isEqualTo(dropped);
        }

        settle();
        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
    }

    @Test
    void withTheArchiveOnADeadRangeStaysUntilItIsTooOld() throws IOException {
        keepDeadRangeAsArchive(rig.node());

        rig.pass(Duration.ofMinutes(175));
        assertThat(node.download(dead)).isEqualTo(dropped);
        rig.pass(Duration.ofMinutes(6));

        assertGivenUp();
    }

    @Test
    void withTheArchiveOnADeadRangeStaysUntilItsSpaceIsNeeded() throws IOException {
        rig.disk().setCapacity(1000L * MB);
        keepDeadRangeAsArchive(rig.node());

        rig.disk().setForeignBytes(900L * MB);
        settle();

        assertGivenUp();
    }

    @Test
    void deadRangesCountTowardsTheArchivesCapOldestFirst() throws IOException {
        keepDeadRangeAsArchive(rig.node().set(ArchiveSettings.MAX_SIZE, "1.5 MB"));

        ingest("b", kept);
        Address newer = ingestAndDrop(dropped);
        settle();

        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
        assertUnavailable(dead);
        assertThat(node.download(newer)).isEqualTo(dropped);
        assertThat(accounts().archived()).isEqualTo(MB);
    }

    @Test
    void aReplayedDeadRangeIsLiveAgain() throws IOException {
        keepDeadRangeAsArchive(rig.node());

        assertThat(node.replay(dead, "b")).isPresent();
        rig.pass(PAST_RETENTION);
        assertThat(accounts().archived()).isZero();
        assertThat(node.drain("b")).containsExactly(dropped);
        settle();

        assertGivenUp();
    }

    @Test
    void stockRefusesToStartWhileHolesExistAndStartsOnceTheyAreGone() throws IOException {
        punchAHole();
        byte[] plain = Payloads.of(KB);
        ingest("b", plain);
        node.close();
        Map<Path, String> before = content().fingerprints();

        assertThatThrownBy(stock(rig.home())::start).hasStackTraceContaining("claim-manager uninstall");
        assertThat(content().fingerprints()).isEqualTo(before);

        restart();
        assertThat(node.drain("a")).containsExactly(kept);
        settle();
        assertThat(content().holeMarkers()).isEmpty();
        start(stock(rig.home()));
        assertThat(node.drain("b")).containsExactly(plain);
        assertThat(node.isAvailable(dead)).isFalse();
    }

    @Test
    void aFileSystemWithoutHolesHoldsNoMoreThanStockAndSaysSoOnce(@TempDir Path stockHome) throws IOException {
        Sieve sieve = new Sieve(5, KB, 499, KB);
        long stockHolds = 0;
        try (TestNode stock = stock(stockHome).archive(false).start()) {
            sieve.run(stock);
            for (FlowFile flowFile : stock.session("a").get(5)) {
                stockHolds += Disk.blocks(Files.size(stock.file(Address.of(flowFile))));
            }
        }
        rig.disk().on(Operation.PUNCH_HOLE).ignore();
        start(rig.node().archive(false));

        List<byte[]> survivors = sieve.run(node);
        rig.pass(Duration.ofHours(1));

        assertThat(accounts().live() + accounts().pinnedDead()).isLessThanOrEqualTo(stockHolds);
        assertThat(rig.disk().allocatedBytes(content().root())).isLessThanOrEqualTo(stockHolds + Disk.BLOCK);
        assertThat(bulletins()).singleElement().asString().contains("cannot punch holes");
        start(stock(rig.home()));
        assertSameContents(node.drain("a"), survivors);
    }

    private void writeSurvivorAndDeadNeighbour() {
        survivor = ingest("a", kept);
        dead = ingestAndDrop(dropped);
        assertThat(dead.id()).isEqualTo(survivor.id());
    }

    private void punchAHole() throws IOException {
        start(rig.node().archive(false));
        writeSurvivorAndDeadNeighbour();
        settle();
        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
    }

    private void keepDeadRangeAsArchive(TestNode.Builder settings) throws IOException {
        start(settings);
        writeSurvivorAndDeadNeighbour();
        settle();
        assertThat(accounts().archived()).isEqualTo(MB);
        assertThat(node.download(dead)).isEqualTo(dropped);
    }

    private void assertGivenUp() throws IOException {
        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
        assertThat(accounts().archived()).isZero();
        assertUnavailable(dead);
        assertThat(node.drain("a")).containsExactly(kept);
    }
}
