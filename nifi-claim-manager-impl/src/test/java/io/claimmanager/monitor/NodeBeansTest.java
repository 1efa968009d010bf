package io.claimmanager.monitor;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.status.Accounts;
import io.claimmanager.status.NodeStatus.BarrierStatus;
import io.claimmanager.status.NodeStatus.ContainerStatus;
import io.claimmanager.status.NodeStatus.Health;
import io.claimmanager.status.NodeStatus.ReclaimStatus;
import io.claimmanager.testkit.TestClock;
import java.io.Closeable;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeBeansTest {

    private static final String NODE = "io.claimmanager:type=Node,node=1";
    private static final String CONTAINER = "io.claimmanager:type=Container,node=1,name=";

    private final MBeanServer server = MBeanServerFactory.newMBeanServer();
    private final TestClock clock = new TestClock();
    private final FakeNode node = new FakeNode();

    @Test
    void theNodeSumsItsContainersAndEachContainerShowsItsOwn() throws JMException {
        node.containers = List.of(
                new ContainerStatus("a", new Accounts(1, 2, 3, 4, 5, 6), 900, 800, 70, Duration.ofMinutes(2)),
                new ContainerStatus("b", new Accounts(10, 20, 30, 40, 50, 60), 9, 8, 7, Duration.ofMinutes(3)));
        register(node);

        assertThat(read(CONTAINER + "\"a\""))
                .containsOnly(
                        entry("LiveBytes", 1L),
                        entry("PinnedDeadBytes", 2L),
                        entry("AwaitingSyncBytes", 3L),
                        entry("AwaitingDeletionBytes", 4L),
                        entry("ArchivedBytes", 5L),
                        entry("ForeignBytes", 6L),
                        entry("TotalBytes", 21L),
                        entry("ReplayReachSeconds", 120L),
                        entry("VolumeCapacityBytes", 900L),
                        entry("VolumeUsableBytes", 800L),
                        entry("ReserveBytes", 70L));
        assertThat(read(NODE))
                .contains(entry("LiveBytes", 11L), entry("TotalBytes", 231L), entry("ReplayReachSeconds", 180L));
    }

    @Test
    void barriersAndReclaimingArePlainNumbers() throws JMException {
        register(node);
        assertThat(read(NODE)).containsEntry("WaitersPerBarrier", 0.0);

        node.barriers = new BarrierStatus(4, 10, Duration.ofMillis(9), Duration.ofNanos(250_000), Duration.ofMillis(5));
        node.reclaiming = new ReclaimStatus(1, 2, 3, 4);

        assertThat(read(NODE))
                .contains(
                        entry("Barriers", 4L),
                        entry("BarrierWaiters", 10L),
                        entry("WaitersPerBarrier", 2.5),
                        entry("BarrierTotalMillis", 9.0),
                        entry("BarrierRecentMillis", 0.25),
                        entry("BarrierLongestMillis", 5.0),
                        entry("SegmentsAwaitingSync", 1L),
                        entry("SegmentsAwaitingDeletion", 2L),
                        entry("ReclaimedBytes", 3L),
                        entry("FailedDeletes", 4L));
    }

    @ParameterizedTest
    @CsvSource({"HEALTHY, 0,", "PAUSED, 1,", "DISK_FULL, 2,", "FAILED, 3, I/O error"})
    void healthIsAWordAndANumber(Health health, int code, String failure) throws JMException {
        register(node);
        node.health = health;
        node.failure = Optional.ofNullable(failure);

        assertThat(read(NODE))
                .contains(
                        entry("Health", health.name()),
                        entry("HealthCode", code),
                        entry("Failure", failure == null ? "" : failure));
    }

    @Test
    void operationsPauseAndResumeReclaiming() throws JMException {
        register(node);

        server.invoke(new ObjectName(NODE), "pauseReclaiming", null, null);
        assertThat(node.health).isEqualTo(Health.PAUSED);

        server.invoke(new ObjectName(NODE), "resumeReclaiming", null, null);
        assertThat(node.health).isEqualTo(Health.HEALTHY);
    }

    @Test
    void nodesInOneProcessTakeTheLowestFreeNumber() throws JMException {
        NodeBeans first = register(node);
        register(new FakeNode());
        assertThat(nodeNumbers()).containsExactlyInAnyOrder("1", "1", "2", "2");

        first.close();
        assertThat(nodeNumbers()).containsExactly("2", "2");

        register(new FakeNode());
        first.close();
        assertThat(nodeNumbers()).containsExactlyInAnyOrder("1", "1", "2", "2");
    }

    @Test
    void aContainerMayHaveAnyName() throws JMException {
        String name = "a,b=c:*\"\n";
        node.containers = List.of(FakeNode.container(name, new Accounts(5, 0, 0, 0, 0, 0), 0));
        register(node);

        assertThat(read(CONTAINER + ObjectName.quote(name))).containsEntry("LiveBytes", 5L);
    }

    @ParameterizedTest
    @CsvSource({"0, 999, 1", "0, 1000, 2", "0, -1, 2", "500, 9999, 1", "500, 10000, 2"})
    void accountsAreKeptForASecondOrTwentyTimesTheirCost(long walkMillis, long laterMillis, int expectedWalks)
            throws JMException {
        register(node);
        AtomicInteger walks = new AtomicInteger();
        node.duringWalk = () -> {
            walks.incrementAndGet();
            clock.advance(Duration.ofMillis(walkMillis));
        };

        read(NODE);
        clock.advance(Duration.ofMillis(laterMillis));
        read(CONTAINER + "\"default\"");

        assertThat(walks).hasValue(expectedWalks);
    }

    @Test
    void aNodeThatCannotListItsContainersStillStarts() throws JMException {
        node.duringWalk = () -> {
            throw new IllegalStateException("no accounts");
        };

        register(node);

        assertThat(server.getAttribute(new ObjectName(NODE), "Health")).isEqualTo("HEALTHY");
    }

    @Test
    void aRegisteredNodeIsShownUntilItIsClosed() throws Exception {
        Set<ObjectName> before = names(ManagementFactory.getPlatformMBeanServer());

        try (Closeable shown = Monitoring.register(node)) {
            assertThat(Monitoring.node()).containsSame(node);
            assertThat(names(ManagementFactory.getPlatformMBeanServer())).hasSize(before.size() + 2);
        }

        assertThat(Monitoring.node().orElse(null)).isNotSameAs(node);
        assertThat(names(ManagementFactory.getPlatformMBeanServer())).isEqualTo(before);
    }

    @Test
    void theManualNamesEveryAttribute() throws Exception {
        register(node);

        assertThat(Files.readString(Path.of("../docs/monitoring.md")))
                .contains(read(NODE).keySet())
                .contains(read(CONTAINER + "\"default\"").keySet());
    }

    private NodeBeans register(FakeNode status) {
        return NodeBeans.register(server, status, clock);
    }

    private List<String> nodeNumbers() throws JMException {
        return names(server).stream().map(name -> name.getKeyProperty("node")).toList();
    }

    private static Set<ObjectName> names(MBeanServer in) throws JMException {
        return in.queryNames(new ObjectName("io.claimmanager:*"), null);
    }

    private Map<String, Object> read(String bean) throws JMException {
        ObjectName name = new ObjectName(bean);
        Map<String, Object> values = new HashMap<>();
        for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
            values.put(attribute.getName(), server.getAttribute(name, attribute.getName()));
        }
        return values;
    }
}
