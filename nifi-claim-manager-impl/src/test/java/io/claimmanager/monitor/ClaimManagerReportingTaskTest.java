package io.claimmanager.monitor;

import static io.claimmanager.monitor.FakeNode.GB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.claimmanager.status.Accounts;
import io.claimmanager.status.NodeStatus;
import io.claimmanager.status.NodeStatus.BarrierStatus;
import io.claimmanager.status.NodeStatus.ContainerStatus;
import io.claimmanager.status.NodeStatus.Health;
import io.claimmanager.status.NodeStatus.Holding;
import io.claimmanager.testkit.TestClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.status.ConnectionStatus;
import org.apache.nifi.controller.status.ProcessGroupStatus;
import org.apache.nifi.reporting.Bulletin;
import org.apache.nifi.reporting.BulletinRepository;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.reporting.ReportingTask;
import org.apache.nifi.state.MockStateManager;
import org.apache.nifi.util.MockBulletinRepository;
import org.apache.nifi.util.MockComponentLog;
import org.apache.nifi.util.MockProcessContext;
import org.apache.nifi.util.MockReportingContext;
import org.apache.nifi.util.MockReportingInitializationContext;
import org.apache.nifi.util.MockValidationContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaimManagerReportingTaskTest {

    private final FakeNode node = new FakeNode();
    private final TestClock clock = new TestClock();
    private final List<Bulletin> board = new ArrayList<>();
    private final ProcessGroupStatus root = group("Main");
    private Optional<NodeStatus> running = Optional.of(node);
    private final ReportingTask task = new ClaimManagerReportingTask(() -> running, clock);
    private final MockComponentLog log = new MockComponentLog("task", task);

    private final MockReportingContext context = new MockReportingContext(Map.of(), new MockStateManager(task)) {
        @Override
        public BulletinRepository getBulletinRepository() {
            return new MockBulletinRepository() {
                @Override
                public void addBulletin(Bulletin bulletin) {
                    board.add(bulletin);
                }
            };
        }
    };

    @BeforeEach
    void initialize() throws InitializationException {
        task.initialize(new MockReportingInitializationContext("task", "Disk report", log));
        context.getEventAccess().setProcessGroupStatus(root);
    }

    @Test
    void aHealthyNodeGetsAReportAndNoBulletin() {
        useContainer(new Accounts(2 * GB, 2048, 3072, 4096, 80 * GB, 5120), 12 * GB);

        assertThat(run()).isEmpty();
        assertThat(logged())
                .endsWith("Container 'default': 2 GB live, 2 KB pinned dead, 3 KB awaiting sync, 4 KB awaiting"
                        + " deletion, 80 GB archived, 5 KB foreign; 12 GB free.\nConnections holding the most: none");
    }

    @Test
    void theLargestConnectionsAreNamedFromAnyDepthOfTheFlow() {
        ProcessGroupStatus nested = group("Billing");
        root.setProcessGroupStatus(List.of(nested));
        hold(root, "small", 1, 2048);
        hold(nested, "invoices", 12_000, 4 * GB);
        hold(root, "", 1, 2 * GB);
        hold(root, "empty", 7, 0);
        node.holdings.put("gone-id", new Holding(2, 3 * GB));

        run();

        assertThat(logged()).endsWith("""
                        Connections holding the most:
                        - 4 GB in 12,000 FlowFiles: "invoices", from Fetch to Store, in Billing
                        - 3 GB in 2 FlowFiles: gone-id (no longer in the flow)
                        - 2 GB in 1 FlowFile: from Fetch to Store, in Main
                        - and 1 more""");
    }

    @Test
    void aConnectionsNameStaysText() {
        hold(root, "%s {} <b>\u00e9\n\u001b[2J", 1, 10 * GB);

        assertThat(run()).singleElement(STRING).contains("\"%s {} <b>\u00e9??[2J\"");
    }

    @Test
    void connectionsAtTheThresholdShareOneBulletin() {
        context.setProperty(Thresholds.CONNECTION.getName(), "2 gb");
        hold(root, "over", 1, 3 * GB);
        hold(root, "exactly", 1, 2 * GB);
        hold(root, "under", 1, 2 * GB - 1);

        assertThat(run())
                .singleElement(STRING)
                .startsWith("Disk report: ")
                .contains("2 GB or more", "\"over\"", "\"exactly\"", "back pressure")
                .doesNotContain("\"under\"");
    }

    @Test
    void aVolumeFilledByQueuesPointsAtThem() {
        hold(root, "backlog", 1, 2 * GB);
        useContainer(new Accounts(70 * GB, 0, 0, 0, 8 * GB, 0), 12 * GB + 1);
        assertThat(run()).isEmpty();

        useContainer(new Accounts(70 * GB, 0, 0, 0, 8 * GB, 0), 12 * GB);
        assertThat(run())
                .singleElement(STRING)
                .contains(
                        "'default' is 80% full",
                        "content takes 70 GB, and other files take 10 GB", "Drain", "\"backlog\"");
    }

    @Test
    void aVolumeFilledByOtherFilesDoesNotBlameTheQueues() {
        context.setProperty(Thresholds.VOLUME.getName(), " 50 % ");
        hold(root, "innocent", 1, 2 * GB);
        useContainer(new Accounts(2 * GB, 0, 0, 0, 0, 30 * GB), 40 * GB);

        assertThat(run())
                .singleElement(STRING)
                .contains("other files take 58 GB", "what else uses the volume")
                .doesNotContain("innocent");
    }

    @Test
    void aVolumeOfUnknownSizeRaisesNothing() {
        node.containers = List.of(new ContainerStatus("default", Accounts.NONE, 0, 0, 0, Duration.ZERO));

        assertThat(run()).isEmpty();
    }

    @Test
    void deadContentIsReportedForEachContainerWithItsOwnCure() {
        node.containers = List.of(
                FakeNode.container("slow", new Accounts(0, 0, 0, 5 * GB, 0, 0), 90 * GB),
                FakeNode.container("nfs", new Accounts(0, 6 * GB, 0, 0, 0, 0), 90 * GB),
                FakeNode.container("fine", new Accounts(0, 4 * GB, 0, 4 * GB, 0, 0), 90 * GB));

        assertThat(run())
                .satisfiesExactly(
                        backlog -> assertThat(backlog).contains("'slow'", "5 GB", "reclaimers.per.container"),
                        pinned -> assertThat(pinned).contains("'nfs'", "6 GB", "punch holes"));
    }

    @Test
    void slowSyncsAreJudgedSinceTheLastRun() {
        assertThat(runAfterBarriers(1000, 10)).isEmpty();
        assertThat(runAfterBarriers(1002, 13)).singleElement(STRING).contains("1500 ms");

        clock.advance(Duration.ofHours(1));
        assertThat(runAfterBarriers(1002, 13)).isEmpty();
        assertThat(runAfterBarriers(1012, 14)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"PAUSED, WARNING, resumeReclaiming", "DISK_FULL, ERROR, add space", "FAILED, ERROR, the node's words"})
    void poorHealthIsRepeatedEveryFiveMinutesWhileItLasts(Health health, String level, String cure) {
        node.health = health;
        node.failure = Optional.of("the node's words");
        assertThat(run()).singleElement(STRING).contains(cure);
        assertThat(board.getFirst().getLevel()).isEqualTo(level);

        clock.advance(Duration.ofSeconds(299));
        assertThat(run()).isEmpty();
        clock.advance(Duration.ofSeconds(1));
        assertThat(run()).hasSize(1);

        node.health = Health.HEALTHY;
        clock.advance(Duration.ofHours(1));
        assertThat(run()).isEmpty();
    }

    @Test
    void onAStockNodeItSaysHowToInstall() {
        running = Optional.empty();

        assertThat(run()).singleElement(STRING).contains("claim-manager install");
        assertThat(run()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "Volume Usage Threshold, 100%, true",
        "Volume Usage Threshold, ' 1 % ', true",
        "Volume Usage Threshold, 0%, false",
        "Volume Usage Threshold, 101%, false",
        "Volume Usage Threshold, 80, false",
        "Connection Size Threshold, 1.5 gb, true",
        "Connection Size Threshold, 0 B, false",
        "Dead Content Threshold, lots, false",
        "Sync Time Threshold, 250 millis, true",
        "Sync Time Threshold, 250, false",
        "Connections to Name, 0, false"
    })
    void propertiesAreValidated(String name, String value, boolean valid) {
        MockValidationContext validation =
                new MockValidationContext(new MockProcessContext(task), new MockStateManager(task));

        assertThat(task.getPropertyDescriptor(name).validate(value, validation).isValid())
                .isEqualTo(valid);
    }

    @Test
    void nifiCanFindTheTask() {
        assertThat(ServiceLoader.load(ReportingTask.class)).hasAtLeastOneElementOfType(ClaimManagerReportingTask.class);
    }

    @Test
    void theManualGivesEveryPropertyWithItsDefault() throws IOException {
        String manual = Files.readString(Path.of("../docs/monitoring.md"));

        for (PropertyDescriptor property : task.getPropertyDescriptors()) {
            assertThat(manual).contains("| " + property.getName() + " | `" + property.getDefaultValue() + "` |");
        }
    }

    /** Triggers the task, and returns the messages of the bulletins that it raised. */
    private List<String> run() {
        board.clear();
        task.onTrigger(context);
        return board.stream().map(Bulletin::getMessage).toList();
    }

    private List<String> runAfterBarriers(long count, long totalSeconds) {
        node.barriers = new BarrierStatus(count, 0, Duration.ofSeconds(totalSeconds), Duration.ZERO, Duration.ZERO);
        return run();
    }

    private String logged() {
        return log.getInfoMessages().getLast().getMsg();
    }

    private void useContainer(Accounts accounts, long usable) {
        node.containers = List.of(FakeNode.container("default", accounts, usable));
    }

    private void hold(ProcessGroupStatus group, String name, long flowFiles, long bytes) {
        ConnectionStatus connection = new ConnectionStatus();
        connection.setId("id-" + node.holdings.size());
        connection.setName(name);
        connection.setSourceName("Fetch");
        connection.setDestinationName("Store");
        group.getConnectionStatus().add(connection);
        node.holdings.put(connection.getId(), new Holding(flowFiles, bytes));
    }

    private static ProcessGroupStatus group(String name) {
        ProcessGroupStatus group = new ProcessGroupStatus();
        group.setName(name);
        return group;
    }
}
