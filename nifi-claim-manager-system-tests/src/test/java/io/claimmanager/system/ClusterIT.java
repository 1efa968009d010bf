package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertFlawless;
import static io.claimmanager.system.Flows.awaitNoSegments;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.claimmanager.harness.Cluster;
import io.claimmanager.harness.Container;
import io.claimmanager.harness.FileTree;
import io.claimmanager.harness.Loopback;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.NodeLog;
import io.claimmanager.harness.Repositories;
import io.claimmanager.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A boot is slow, so one cluster goes through every scenario. Each begins and ends with empty queues. */
@Tag("long")
@EnabledOnOs(value = OS.LINUX, disabledReason = "A cluster runs in a network namespace.")
class ClusterIT {
    private static final long MOST_FOR_A_SURVIVOR = 16 * 1024;

    @Test
    void aClusterLosesNothingAndLeavesNothingThroughARollingInstallAKillAndAnOffload() {
        assumeTrue(
                System.getProperty("user.name").equals("root") || Boolean.parseBoolean(System.getenv("CI")),
                "A cluster needs root, to run in a network namespace.");
        Loopback.isolated(() -> {
            try (NiFiHome first = Flows.oursWithoutArchive();
                    NiFiHome second = Flows.oursWithoutArchive().use(Repositories.STOCK);
                    Cluster cluster = new Cluster(first, second)) {
                BalancedFlow flow = new BalancedFlow(cluster.start());
                oursAndStockExchangeEveryByte(cluster, flow);
                whatStockReceivedSurvivesTheInstall(cluster, flow);
                aKillInMidTransferLosesAndLeaksNothing(cluster, flow);
                anOffloadMovesEverything(cluster, flow);
            }
            return true;
        });
    }

    private static void oursAndStockExchangeEveryByte(Cluster cluster, BalancedFlow flow) {
        balance(cluster, flow);
        assertEndsClean(flow, List.of(cluster.first()));
    }

    private static void whatStockReceivedSurvivesTheInstall(Cluster cluster, BalancedFlow flow) {
        balance(cluster, flow);
        cluster.second().stop();
        cluster.second().home().use(Repositories.OURS);
        cluster.startSecond();
        assertEndsClean(flow, cluster.nodes());
    }

    /** Both send, so the first node loses a sender and a receiver at once. It is never restarted. */
    private static void aKillInMidTransferLosesAndLeaksNothing(Cluster cluster, BalancedFlow flow) {
        flow.stage(100);
        List<Path> staged = segments(cluster);
        flow.startBalancing();
        awaitArrivals(cluster, staged);
        Path log = cluster.first().log().file();
        NodeLog sinceTheKill = new NodeLog(log, log.toFile().length());
        cluster.second().kill();
        Wait.until(
                "the first node has seen a transfer break off",
                () -> sinceTheKill.text().contains("Failed to communicate"));
        cluster.startSecond();
        flow.finishBalancing();
        assertEndsClean(flow, cluster.nodes());
    }

    private static void anOffloadMovesEverything(Cluster cluster, BalancedFlow flow) {
        balance(cluster, flow);
        cluster.offloadSecond();
        awaitNoSegments(cluster.second().home());
        assertEndsClean(flow, List.of(cluster.first()));
    }

    private static void balance(Cluster cluster, BalancedFlow flow) {
        flow.stage(20);
        List<Path> staged = segments(cluster);
        flow.startBalancing();
        awaitArrivals(cluster, staged);
        flow.finishBalancing();
    }

    /** Waits until each node has written a large payload that the other sent. */
    private static void awaitArrivals(Cluster cluster, List<Path> staged) {
        for (Container container : containers(cluster.nodes())) {
            Wait.until(
                    container.path() + " receives content",
                    () -> container.segments().stream()
                            .anyMatch(file ->
                                    !staged.contains(file) && file.toFile().length() > 1 << 20));
        }
    }

    /** The small FlowFiles pin little on our nodes, then every byte arrives, and then nothing is left there. */
    private static void assertEndsClean(BalancedFlow flow, List<NiFiNode> ours) {
        long survivors = flow.deliverLarge();
        List<Container> containers = containers(ours);
        Wait.until(
                survivors + " survivors take at most 16 KB each",
                () -> containers.stream().mapToLong(Container::bytesOnDisk).sum(),
                bytes -> bytes <= survivors * MOST_FOR_A_SURVIVOR);
        assertThat(containers)
                .allSatisfy(container -> assertThat(container.holeMarkers()).isNotEmpty());

        assertFlawless(flow.drain());

        for (NiFiNode node : ours) {
            awaitNoSegments(node.home());
            Wait.until("no hole marker is left", node.home().container()::holeMarkers, List::isEmpty);
            Wait.until("no deleted content is held open", () -> openSegments(node), List::isEmpty);
            assertThat(node.home().container().archived()).isEmpty();
        }
    }

    /** A deleted file takes disk, unseen, for as long as a descriptor names it. */
    private static List<String> openSegments(NiFiNode node) {
        String segment = Pattern.quote(node.home().container().path().toString()) + "/\\d+/.+";
        List<String> open = new ArrayList<>();
        for (Path descriptor : FileTree.files(Path.of("/proc/" + node.pid() + "/fd"))) {
            try {
                open.add(Files.readSymbolicLink(descriptor).toString());
            } catch (IOException closedMeanwhile) {
                // so it holds nothing
            }
        }
        return open.stream().filter(file -> file.matches(segment)).toList();
    }

    private static List<Path> segments(Cluster cluster) {
        return containers(cluster.nodes()).stream()
                .flatMap(container -> container.segments().stream())
                .toList();
    }

    private static List<Container> containers(List<NiFiNode> nodes) {
        return nodes.stream().map(node -> node.home().container()).toList();
    }
}
