package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A swap-in is in the journal, and then something goes wrong. */
class SwapInTest extends OnARig {

    private static final byte[][] SWAPPED = {bytes(100), bytes(200)};

    @BeforeEach
    void swapOut() throws IOException {
        start();
        node.ingest("a", SWAPPED);
        node.swapOut("a", SWAPPED.length);
    }

    @Test
    void recoveryKeepsTheSwapFileUntilTheSwapInIsSureToStay() throws IOException {
        node.ingest("b", bytes(300));
        Steps.rewrite(node, "b", "c", bytes(400));
        try (Fault killedAtTheBarrier = disk.on(Operation.SYNC).run(path -> disk.stop())) {
            assertThat(node.session("a").get()).isNull();
        }
        rig.kill(node);

        try (Fault cutBeforeContentIsSafe =
                disk.on(Operation.SYNC).under(node.contentDirectory()).run(path -> disk.stop())) {
            assertThat(catchThrowable(this::start)).isInstanceOf(IOException.class);
        }
        disk.restartAfterPowerCut(() -> true, file -> Damage.LOST);
        start();

        assertThat(node.drain("b"))
                .as("the rewrite before the swap-in was undone")
                .containsExactly(bytes(300));
        assertThat(node.drain("a")).containsExactlyInAnyOrder(SWAPPED);
    }

    @Test
    void itsFlowFilesReachTheQueueEvenIfItTookTheLastOfTheJournalsSpace() {
        try (Fault full =
                disk.on(Operation.WRITE).where(EveryCut::isJournal).after(1).fail()) {
            Steps.peek(node, "a");
            assertThat(full.hits()).isPositive();
        }

        assertThat(node.drain("a")).containsExactlyInAnyOrder(SWAPPED);
    }
}
