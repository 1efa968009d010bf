package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a node finds at its start may be only in the page cache. Once it has started, a cut loses none of it. */
class InheritedPagesTest extends OnARig {

    @Test
    void whatSurvivedAKillSurvivesALaterCut() throws IOException {
        settings.durability("periodic").segmentSize("1 KB");
        start();
        node.ingest("a", bytes(5000));
        node.ingest("c", bytes(6000));
        Steps.rewrite(node, "a", "b", bytes(7000));
        rig.kill(node);
        start();
        rig.pass(Duration.ofSeconds(30));

        cutAndStart();

        assertThat(node.drain("a")).isEmpty();
        assertThat(node.drain("b")).containsExactly(bytes(7000));
        assertThat(node.drain("c")).containsExactly(bytes(6000));
    }

    @Test
    void aSegmentDeletedJustBeforeAKillNeverComesBackDamaged() throws IOException {
        settings.segmentSize("1 KB");
        start();
        ProcessSession session = node.session();
        FlowFile shortLived = session.write(session.create(), out -> out.write(bytes(20_000)));
        session.remove(shortLived);
        session.commit();
        Address address = Address.of(shortLived);
        rig.scheduler().run("Barrier");
        rig.scheduler().run("Reclaimer");
        assertThat(node.file(address)).doesNotExist();
        rig.kill(node);
        start();

        rig.kill(node);
        disk.restartAfterPowerCut(() -> false, file -> Damage.ZEROED);
        start();

        assertThat(node.file(address)).as("the cut undid the deletion").exists();
        assertThat(node.download(address)).isEqualTo(bytes(20_000));
    }

    @Test
    void theFirstStartAfterStockCanBeCutAnywhere() throws IOException {
        leaveStockNode(false);
        disk.settle();
        Path snapshot = settings.properties().getFlowFileRepositoryPath().resolve("checkpoint");
        byte[] stocksSnapshot = Files.readAllBytes(snapshot);
        for (long change = 0; Arrays.equals(Files.readAllBytes(snapshot), stocksSnapshot); change++) {
            disk.stopAfter(change);
            Throwable failure = catchThrowable(this::start);
            assertThat(failure == null || disk.isStopped()).as("%s", failure).isTrue();
            if (node != null) {
                rig.kill(node);
            }
            disk.restartAfterPowerCut();
        }
        start();

        assertHoldsWhatStockLeft();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatStockLeftSurvivesACutAfterTheSwitch(boolean stockTookACheckpoint) throws IOException {
        leaveStockNode(stockTookACheckpoint);
        start();

        cutAndStart();

        assertHoldsWhatStockLeft();
    }

    private void leaveStockNode(boolean afterACheckpoint) throws IOException {
        try (TestNode stock = TestNode.stock(rig.home()).archive(false).start()) {
            stock.ingest("a", bytes(60_000));
            stock.ingest("c", bytes(70_000), bytes(100));
            stock.swapOut("c", 2);
            Steps.rewrite(stock, "a", "b", bytes(7000));
            if (afterACheckpoint) {
                stock.checkpoint();
            }
        }
    }

    private void assertHoldsWhatStockLeft() {

        assertThat(node.drain("a")).isEmpty();
        assertThat(node.drain("b")).containsExactly(bytes(7000));
        assertThat(node.drain("c")).containsExactlyInAnyOrder(bytes(70_000), bytes(100));
    }
}
