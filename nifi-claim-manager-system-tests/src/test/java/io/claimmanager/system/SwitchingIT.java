package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertFlawless;
import static io.claimmanager.system.Flows.assertHoldsExactly;
import static io.claimmanager.system.Flows.feed;
import static io.claimmanager.system.Flows.getFile;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Provenance.Event;
import io.claimmanager.harness.Repositories;
import io.claimmanager.harness.Wait;
import io.claimmanager.trial.Deliveries;
import io.claimmanager.trial.Payload;
import io.claimmanager.trial.Payload.Size;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SwitchingIT {
    /** NiFi swaps this many FlowFiles at a time. */
    private static final int SWAP_FILE = 10_000;

    @AutoClose
    private final NiFiHome home = NiFiHome.scratch()
            .set("nifi.queue.swap.threshold", 1000)
            .set(NiFiHome.CHECKPOINT_INTERVAL, "2 secs")
            .set(NiFiHome.SEGMENT_IDLE_TIME, "1 sec");

    private final List<Payload> queued = new ArrayList<>();

    @Test
    void stockToOursToStockKeepsFullQueuesSwapFilesAndTheArchive() {
        try (NiFiNode node = new NiFiNode(home).start()) {
            Sieve sieve = new Sieve(node);
            Group flow = node.root().addGroup("backlog");
            Deliveries deliveries = new Deliveries(home.directory("delivered"));
            Processor source = getFile(flow, home.directory("in"), 2000);
            Processor sink = deliveries.addSink(flow).runDuration(Duration.ofMillis(100));
            Connection backlog = flow.connect(source, sink, "success").unbounded();
            source.start();

            Payload archivedByStock = new Payload(Size.LARGE, 0);
            Event stockDrop = archive(sieve, archivedByStock);
            fill(backlog, SWAP_FILE + 1500);
            assertThat(home.swapFiles()).hasSize(1);

            switchTo(Repositories.OURS, node);
            backlog.awaitQueued(queued.size());
            assertThat(stockDrop.downloadInput()).isEqualTo(archivedByStock.bytes());
            Payload archivedByUs = new Payload(Size.LARGE, 1);
            Event ourDrop = archive(sieve, archivedByUs);
            fill(backlog, SWAP_FILE);
            assertThat(home.swapFiles()).hasSize(2);
            stockDrop.replay();
            assertHoldsExactly(sieve.doomed(), List.of(archivedByStock));

            switchTo(Repositories.STOCK, node);
            backlog.awaitQueued(queued.size());
            ourDrop.replay();
            assertHoldsExactly(sieve.doomed(), List.of(archivedByStock, archivedByUs));
            sink.start();
            backlog.awaitQueued(0);
            assertFlawless(deliveries.settle(queued));
            assertThat(node.log().errors()).isEmpty();
        }
    }

    private Event archive(Sieve sieve, Payload payload) {
        int before = home.container().archived().size();
        sieve.pour(List.of(payload));
        Wait.until("it is archived", () -> home.container().archived().size() > before);
        return sieve.dropOf(payload);
    }

    private void fill(Connection backlog, int count) {
        List<Payload> payloads = new ArrayList<>(Size.MIXED.range(queued.size(), 100));
        payloads.addAll(Size.TINY.range(queued.size(), count - payloads.size()));
        feed(List.of(home.directory("in")), payloads);
        queued.addAll(payloads);
        backlog.awaitQueued(queued.size());
    }

    private void switchTo(Repositories repositories, NiFiNode node) {
        assertThat(node.log().errors()).isEmpty();
        node.awaitFlowSaved();
        node.stop();
        home.use(repositories);
        node.start();
    }
}
