package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertHoldsExactly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Provenance.Event;
import io.claimmanager.harness.Repositories;
import io.claimmanager.harness.RestClient.RefusedException;
import io.claimmanager.harness.StartFailedException;
import io.claimmanager.harness.Wait;
import io.claimmanager.trial.Payload;
import io.claimmanager.trial.Payload.Size;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "Holes are punched only on Linux.")
class HolesIT {
    private static final List<Payload> SURVIVORS = Size.SMALL.range(0, 20);
    private static final List<Payload> DROPPED = Size.LARGE.range(0, 20);

    @Test
    void aReclaimedRangeIsNeverHandedOutAsZerosByUsOrByStock() {
        try (NiFiHome home = Flows.oursWithoutArchive();
                NiFiNode node = new NiFiNode(home).start()) {
            Sieve sieve = new Sieve(node);
            sieve.pour(Stream.concat(SURVIVORS.stream(), DROPPED.stream()).toList());
            List<Event> drops = DROPPED.stream().map(sieve::dropOf).toList();

            Wait.until(
                    "each survivor takes at most 16 KB",
                    home.container()::bytesOnDisk,
                    bytes -> bytes <= SURVIVORS.size() * 16L * 1024);
            assertThat(home.container().holeMarkers()).isNotEmpty();
            assertOnlySurvivorsCanBeRead(sieve, drops);

            node.stop();
            home.use(Repositories.STOCK);
            assertThatThrownBy(node::start)
                    .isInstanceOf(StartFailedException.class)
                    .hasMessageContaining("uninstall");

            home.use(Repositories.OURS);
            node.start();
            assertOnlySurvivorsCanBeRead(sieve, drops);
        }
    }

    private static void assertOnlySurvivorsCanBeRead(Sieve sieve, List<Event> drops) {
        assertHoldsExactly(sieve.kept(), SURVIVORS);
        for (Event drop : drops) {
            assertThat(drop.isInputAvailable()).isFalse();
            assertThatThrownBy(drop::downloadInput).isInstanceOf(RefusedException.class);
            assertThatThrownBy(drop::replay)
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("no longer available");
        }
        assertThat(sieve.doomed().queued()).isZero();
    }
}
