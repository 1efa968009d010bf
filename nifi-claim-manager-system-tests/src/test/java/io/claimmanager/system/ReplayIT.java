package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertHoldsExactly;
import static io.claimmanager.system.Flows.awaitNoSegments;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Provenance.Event;
import io.claimmanager.trial.Payload;
import io.claimmanager.trial.Payload.Size;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplayIT {
    private static final Payload SURVIVOR = new Payload(Size.SMALL, 0);
    private static final Payload DROPPED = new Payload(Size.LARGE, 0);

    @Test
    void droppedContentCanBeDownloadedAndReplayedWhileItIsArchive() {
        try (NiFiHome home = Flows.oursWithArchive();
                NiFiNode node = new NiFiNode(home).start()) {
            Sieve sieve = new Sieve(node);
            sieve.pour(List.of(SURVIVOR, DROPPED));
            Event drop = sieve.dropOf(DROPPED);

            assertReplayable(drop, sieve); // a dead range beside a live one
            sieve.dropDoomed();
            sieve.kept().empty();
            awaitNoSegments(home);
            assertThat(home.container().archived()).isNotEmpty();
            assertReplayable(drop, sieve); // an archived segment

            node.awaitFlowSaved();
            node.kill();
            home.set("nifi.content.repository.archive.max.retention.period", "1 sec");
            node.start();

            assertHoldsExactly(sieve.doomed(), List.of(DROPPED));
            assertThat(home.container().archived()).isEmpty();
            assertThat(node.log().errors()).isEmpty();
        }
    }

    private static void assertReplayable(Event drop, Sieve sieve) {
        assertThat(drop.isInputAvailable()).isTrue();
        assertThat(drop.downloadInput()).isEqualTo(DROPPED.bytes());
        drop.replay();
        assertHoldsExactly(sieve.doomed(), List.of(DROPPED));
    }
}
