package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.task.ThreadScheduler;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Dead segments leave the disk promptly, whatever refuses for a while. */
class ReclaimerTest extends NodeCase {
    @Test
    void eachContainerGetsTheConfiguredNumberOfReclaimersAndAllStopWithTheNode() throws IOException {
        start(rig.node().container("second", rig.home().resolve("second")).set(Settings.RECLAIMERS, "3"));

        assertThat(rig.scheduler().names())
                .filteredOn(name -> name.startsWith("Reclaimer default"))
                .hasSize(3);
        assertThat(rig.scheduler().names())
                .filteredOn(name -> name.startsWith("Reclaimer second"))
                .hasSize(3);
        node.close();
        assertThat(rig.scheduler().names()).isEmpty();
    }

    @Test
    void reclaimersOfOneContainerDeleteSideBySideAndEachFileOnce() throws IOException {
        start(rig.node(new ThreadScheduler()).archive(false).segmentSize("1 KB").set(Settings.RECLAIMERS, "3"));
        Payloads.fill(node, "a", 200, KB);
        List<Path> written = new ArrayList<>(content().active());
        written.removeIf(file -> file.toFile().length() == 0);
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        Fault deletes = rig.disk()
                .on(Operation.DELETE)
                .where(written::contains)
                .run(file -> threads.add(Thread.currentThread()));
        rig.disk().on(Operation.DELETE).where(written::contains).delay(Duration.ofMillis(5));

        dropAll("a");

        await().until(() -> written.stream().noneMatch(Files::exists));
        assertThat(threads).hasSizeGreaterThan(1);
        assertThat(deletes.hits()).isEqualTo(200);
    }

    @Test
    void aDeadSealedSegmentLeavesTheDiskWithinTwoSecondsOfItsLastDrop() throws IOException {
        start(rig.node().archive(false).segmentSize("50 KB"));
        Address address = ingest("a", Payloads.of(50 * KB));
        settle();
        node.drain("a");
        assertThat(node.file(address)).exists();

        rig.pass(Duration.ofSeconds(2));

        assertThat(node.file(address)).doesNotExist();
        assertThat(openContentFiles()).isEmpty();
    }

    @Test
    void muchDeadContentBringsTheBarrierForwardAndLittleDoesNot() throws IOException {
        start(rig.node().archive(false).segmentSize("1 MB"));
        Address small = ingestAndDrop(Payloads.of(MB));
        rig.scheduler().runNudged();
        rig.scheduler().run("Reclaimer");
        assertThat(node.file(small)).exists();

        Address large = ingestAndDrop(Payloads.of(32 * MB));
        rig.scheduler().runNudged();
        rig.scheduler().run("Reclaimer");
        assertThat(node.file(large)).doesNotExist();
    }

    @Test
    void nothingIsDeletedBeforeABarrierHasCoveredTheDrop() throws IOException {
        start(rig.node().archive(false).segmentSize("1 KB"));
        Address address = ingest("a", Payloads.of(KB));
        settle();
        dropAll("a");

        for (String step : List.of("Sweeper", "Reclaimer", "Trimmer", "Archive")) {
            rig.scheduler().run(step);
        }
        assertThat(node.file(address)).exists();
        assertThat(accounts().awaitingSync()).isEqualTo(Disk.BLOCK);

        rig.scheduler().run("Barrier");
        rig.scheduler().run("Reclaimer");
        assertThat(node.file(address)).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource(names = {"DELETE", "MOVE"})
    void aRefusedDeleteOrRenameIsCountedAsPendingAndFinallyDone(Operation refused) throws IOException {
        start(rig.node().archive(refused == Operation.MOVE).segmentSize("100 KB"));
        Address address = ingestAndDrop(Payloads.of(100 * KB));

        try (Fault fault = refuse(refused, node.file(address))) {
            settle();
            assertThat(fault.hits()).as("attempts, in twenty seconds").isBetween(2L, 25L);
            assertThat(status().reclaiming().failedDeletes()).isEqualTo(fault.hits());
            assertThat(accounts().awaitingDeletion()).isEqualTo(100 * KB);
            assertThat(bulletins()).singleElement().asString().contains(address.id(), "tried again");
        }

        assertNothingRemains();
        assertThat(accounts().awaitingDeletion()).isZero();
        assertThat(content().archived()).hasSize(refused == Operation.MOVE ? 1 : 0);
    }

    @Test
    void anArchivedFileThatCannotBeDeletedHoldsUpNoOtherAndFinallyGoes() throws IOException {
        start(rig.node().segmentSize("100 KB"));
        Path stuck = content().archived(ingestAndDrop(Payloads.of(100 * KB)));
        ingestAndDrop(Payloads.of(100 * KB));
        settle();

        try (Fault fault = refuse(Operation.DELETE, stuck)) {
            rig.pass(PAST_RETENTION);
            assertThat(content().archived()).containsExactly(stuck);
            assertThat(accounts().awaitingDeletion()).isEqualTo(100 * KB);
        }

        rig.pass(Duration.ofMinutes(1));
        assertThat(content().archived()).isEmpty();
        assertThat(accounts().awaitingDeletion()).isZero();
    }

    @Test
    void anArchivedFileThatCannotBeDeletedHoldsUpNoOtherThoughTheReconcilerSawItMeanwhile() throws Exception {
        start(rig.node().segmentSize("100 KB"));
        Path stuck = content().archived(ingestAndDrop(Payloads.of(100 * KB)));
        ingestAndDrop(Payloads.of(100 * KB));
        settle();
        rig.clock().advance(PAST_RETENTION);
        FutureTask<Void> run = new FutureTask<>(() -> {
            while (rig.scheduler().run("Reconciler") > 0) {
                // one section at a time
            }
            return null;
        });
        Thread reconciler = new Thread(run);
        rig.disk().on(Operation.DELETE).under(stuck).times(1).run(path -> {
            reconciler.start();
            await().until(() -> run.isDone() || reconciler.getState() == Thread.State.BLOCKED);
        });

        try (Fault fault = refuse(Operation.DELETE, stuck)) {
            rig.scheduler().run("Archive");
            run.get();
            rig.pass(Duration.ofHours(1));
            assertThat(content().archived()).containsExactly(stuck);
        }
    }

    @Test
    void manyArchivedFilesThatCannotBeDeletedAreEachTriedOnceInAStep() throws IOException {
        start(rig.node().segmentSize("1 KB"));
        Payloads.fill(node, "a", 100, KB);
        dropAll("a");
        settle();
        rig.clock().advance(PAST_RETENTION);
        Set<Path> tried = new HashSet<>();

        try (Fault fault = rig.disk().on(Operation.DELETE).run(path -> {
            assertThat(tried.add(path)).as("the step's first try of %s", path).isTrue();
            throw new AccessDeniedException(path.toString());
        })) {
            for (int step = 0; step < 100; step++) {
                tried.clear();
                rig.scheduler().run("Archive");
            }
        }

        assertThat(tried).hasSize(100);
    }

    @Test
    void aSegmentThatCannotBeMarkedHoldsUpNoHoleInOneThatIsMarked() throws IOException {
        start(rig.node().archive(false));
        Address marked = ingest("a", Payloads.of(KB));
        ingest("b", Payloads.of(MB));
        ingestAndDrop(Payloads.of(MB));
        settle();
        Address unmarked = ingest("a", Payloads.of(KB));
        ingest("b", Payloads.of(MB));
        settle();

        try (Fault full =
                rig.disk().on(Operation.CREATE).under(node.contentDirectory()).fail()) {
            dropAll("b");
            for (int second = 0; second < 20; second++) {
                rig.clock().advance(Duration.ofSeconds(1));
                catchThrowable(() -> rig.scheduler().run("Trimmer"));
            }
            assertThat(allocated(marked)).isLessThan(16 * KB);
            assertThat(allocated(unmarked)).isGreaterThan(MB);
        }

        settle();
        assertThat(allocated(unmarked)).isLessThan(16 * KB);
    }

    @Test
    void aRefusedHoleIsTriedAgain() throws IOException {
        start(rig.node().archive(false));
        Address survivor = ingest("a", Payloads.of(KB));
        ingestAndDrop(Payloads.of(MB));

        try (Fault fault = refuse(Operation.PUNCH_HOLE, node.file(survivor))) {
            settle();
            assertThat(accounts().pinnedDead()).isEqualTo(MB);
        }

        settle();
        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
    }

    @Test
    void shutdownFinishesWhatWasDeadAndClosesEveryFile() throws IOException {
        start(rig.node().archive(false).segmentSize("10 KB"));
        Payloads.fill(node, "a", 95, KB);
        node.drain("a");

        node.close();

        assertThat(content().active()).isEmpty();
        assertThat(rig.disk().openFiles()).isEmpty();
    }

    @Test
    void pausingKeepsEverythingUntilResumed() throws IOException {
        start(rig.node().archive(false));
        status().pauseReclaiming();
        Address survivor = ingest("a", Payloads.of(KB));
        ingestAndDrop(Payloads.of(MB));
        settle();
        Address dead = ingestAndDrop(Payloads.of(KB));
        settle();
        assertThat(allocated(survivor)).isGreaterThan(MB);
        assertThat(node.file(dead)).exists();

        status().resumeReclaiming();
        settle();

        assertThat(allocated(survivor)).isEqualTo(Disk.BLOCK);
        assertThat(node.file(dead)).doesNotExist();
    }

    private Fault refuse(Operation operation, Path file) {
        return rig.disk().on(operation).under(file).run(path -> {
            throw new AccessDeniedException(path.toString());
        });
    }
}
