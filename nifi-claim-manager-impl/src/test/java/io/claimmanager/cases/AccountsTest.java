package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.claimmanager.disk.Disk;
import io.claimmanager.status.Accounts;
import io.claimmanager.status.NodeStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each container's accounts add up to what {@code du} shows on the machine's own disk. */
@EnabledOnOs(OS.LINUX)
class AccountsTest extends NodeCase {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theAccountsAddUpAtEachStageOfARandomWorkload(boolean archive) throws Exception {
        start(onRealDisk(home)
                .archive(archive)
                .segmentSize("500 KB")
                .durability("periodic")
                .container("second", home.resolve("second"))
                .queues("a", "b", "c", "d"));
        content().plant("notes", "stray", Payloads.of(100 * KB));

        alongside(List.of(new RandomWork(node, "a", 3, 150), new RandomWork(node, "b", 4, 150)));
        node.swapOut("a", 5);
        assertAddUp("after the workload");

        status().pauseReclaiming();
        new RandomWork(node, "d", 5, 100).call();
        Payloads.fill(node, "d", 20, 200 * KB);
        dropAll("d");
        assertAddUp("before a barrier");
        settle();
        assertThat(bothContainers().awaitingDeletion()).isPositive();
        assertAddUp("while paused");

        status().resumeReclaiming();
        settle();
        assertThat(bothContainers().archived() > 0).isEqualTo(archive);
        assertAddUp("at rest");

        restart();
        rig.scheduler().runNudged();
        rig.pass(Duration.ofSeconds(1));
        assertAddUp("a second after a restart");
        rig.pass(PAST_RETENTION);
        assertAddUp("after expiry");

        dropAll("a");
        dropAll("b");
        settle();
        assertAddUp("when drained");
        assertThat(bothContainers().total()).isEqualTo(bothContainers().foreign());
    }

    /** Spare segments are made in batches, so a short burst of writes can fall wholly in either container. */
    private Accounts bothContainers() {
        return status().containers().stream()
                .map(NodeStatus.ContainerStatus::accounts)
                .reduce(Accounts::plus)
                .orElseThrow();
    }

    /**
     * Allows a block for each directory, since one may be newer than the last reconciliation, and one for each file
     * with holes, whose map of extents can need it.
     */
    private void assertAddUp(String stage) throws IOException {
        for (NodeStatus.ContainerStatus container : status().containers()) {
            ContentDirectory directory = new ContentDirectory(
                    node.properties().getContentRepositoryPaths().get(container.name()));
            long blocks = directory.holeMarkers().size();
            try (Stream<Path> all = Files.walk(directory.root())) {
                blocks += all.filter(Files::isDirectory).count();
            }
            assertThat(container.accounts().total())
                    .as("%s, %s", stage, container)
                    .isCloseTo(directory.du(), within(blocks * Disk.BLOCK));
        }
    }
}
