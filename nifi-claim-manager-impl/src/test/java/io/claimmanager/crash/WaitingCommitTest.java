package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What happens to commits while a barrier is held in its journal sync. */
class WaitingCommitTest extends OnARig {

    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private Fault journalSyncs;
    private Source leader;

    private static final Set<Thread.State> PARKED = Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);

    /** A thread that ingests one FlowFile, and returns its interrupt flag. */
    private record Source(Thread thread, FutureTask<Boolean> interrupted) {}

    @BeforeEach
    void holdABarrier() throws IOException {
        start();
        node.ingest("b", bytes(1));
        journalSyncs = disk.on(Operation.SYNC).where(EveryCut::isJournal).run(path -> release.join());
        leader = source(100);
    }

    @AfterEach
    void letGo() throws Exception {
        release.complete(null);
        leader.interrupted().get();
    }

    @Test
    void commitsThatArriveMeanwhileShareTheNextBarrier() throws Exception {
        List<Source> sources = new ArrayList<>();
        for (int i = 1; i <= 8; i++) {
            sources.add(source(100 + i));
        }
        assertThat(sources).noneMatch(source -> source.interrupted().isDone());

        release.complete(null);
        for (Source source : sources) {
            source.interrupted().get();
        }

        assertThat(journalSyncs.hits()).isEqualTo(2);
        leader.interrupted().get();
        cutAndStart();
        assertThat(node.drain("a")).hasSize(9);
    }

    @Test
    void aCommitThatNeedNotWaitIsNotHeldUp() {
        Steps.rewrite(node, "b", "c", bytes(2));

        assertThat(node.queue("c").size().getObjectCount()).isEqualTo(1);
        assertThat(leader.interrupted()).isNotDone();
    }

    @Test
    void anInterruptedCommitGoesOnWaitingAndKeepsItsFlag() throws Exception {
        Source follower = source(200);
        leader.thread().interrupt();
        follower.thread().interrupt();
        await().during(Duration.ofMillis(200))
                .until(() -> !follower.interrupted().isDone());

        release.complete(null);

        assertThat(leader.interrupted().get()).isTrue();
        assertThat(follower.interrupted().get()).isTrue();
        cutAndStart();
        assertThat(node.drain("a")).containsExactlyInAnyOrder(bytes(100), bytes(200));
    }

    /** Returns once the source's commit is in the journal and its thread is parked. */
    private Source source(int length) {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            node.ingest("a", bytes(length));
            return Thread.currentThread().isInterrupted();
        });
        Fault appends = disk.on(Operation.WRITE).where(EveryCut::isJournal).watch();
        Thread thread = Thread.ofPlatform().daemon().start(task);
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(() -> appends.hits() > 0 && journalSyncs.hits() > 0 && PARKED.contains(thread.getState()));
        return new Source(thread, task);
    }
}
