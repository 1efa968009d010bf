package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertHoldsExactly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.harness.Command;
import io.claimmanager.harness.Jvm;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Provenance.Event;
import io.claimmanager.harness.RestClient.RefusedException;
import io.claimmanager.harness.Wait;
import io.claimmanager.trial.Payload;
import io.claimmanager.trial.Payload.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

@EnabledOnOs(value = OS.LINUX, disabledReason = "Holes are punched only on Linux.")
class CommandLineIT {
    private static final Path JAR = Path.of("../nifi-claim-manager-cli/target/claim-manager.jar");

    @AutoClose
    private final NiFiHome home =
            NiFiHome.scratch().set(NiFiHome.ARCHIVE_ENABLED, false).set(NiFiHome.SEGMENT_IDLE_TIME, "1 sec");

    private final List<Payload> kept = new ArrayList<>();

    @Test
    void fromStockToOursWithHolesAndBackAfterAKillEveryByteIsKept() throws IOException {
        byte[] properties = Files.readAllBytes(home.propertiesFile());
        try (NiFiNode node = new NiFiNode(home).start()) {
            Sieve sieve = new Sieve(node);
            pour(sieve, 0);
            assertRefusedWhileRunning("install", node);
            node.awaitFlowSaved();
            node.stop();

            run("install");
            node.start();
            List<Event> drops = pour(sieve, 10).stream().map(sieve::dropOf).toList();
            Wait.until(
                    "each survivor takes at most 16 KB",
                    home.container()::bytesOnDisk,
                    bytes -> bytes <= kept.size() * 16L * 1024);
            assertThat(home.container().holeMarkers()).isNotEmpty();
            assertRefusedWhileRunning("uninstall", node);
            node.kill();

            JsonNode report = new ObjectMapper().readTree(run("inspect", "--json"));
            assertThat(report.at("/queues/0/flowFiles").asInt()).isEqualTo(kept.size());
            assertThat(report.at("/queues/0/connection/source").asString()).isEqualTo("RouteOnAttribute");
            assertThat(report.at("/containers/0/holedFiles").asInt()).isPositive();

            run("uninstall");
            assertThat(home.propertiesFile()).hasBinaryContent(properties);
            assertThat(home.resolve("lib")).isDirectoryNotContaining("glob:**/nifi-claim-manager-nar*");

            node.start();
            assertHoldsExactly(sieve.kept(), kept);
            for (Event drop : drops) {
                assertThatThrownBy(drop::downloadInput).isInstanceOf(RefusedException.class);
                assertThatThrownBy(drop::replay).isInstanceOf(RefusedException.class);
            }
        }
    }

    /** Queues ten small payloads, and returns the ten large ones that were dropped from among them. */
    private List<Payload> pour(Sieve sieve, int from) {
        List<Payload> small = Size.SMALL.range(from, 10);
        List<Payload> large = Size.LARGE.range(from, 10);
        sieve.pour(Stream.concat(small.stream(), large.stream()).toList());
        kept.addAll(small);
        sieve.kept().awaitQueued(kept.size());
        return large;
    }

    private void assertRefusedWhileRunning(String command, NiFiNode node) {
        assertThatThrownBy(() -> run(command)).hasMessageContaining("process " + node.pid());
    }

    private String run(String... words) {
        Stream<Object> java = Stream.of(Jvm.shipped().javaHome().resolve("bin/java"), "-jar", JAR);
        return Command.run(Stream.of(java, Stream.of(words), Stream.of(home.path()))
                .flatMap(part -> part)
                .toArray());
    }
}
