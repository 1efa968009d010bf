package io.claimmanager.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Repositories;
import io.claimmanager.harness.RestClient;
import io.claimmanager.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MonitoringIT {

    private static final String FILTER_PROPERTY = "nifi.web.jmx.metrics.allowed.filter.pattern";
    private static final String FILTER = "^io[.]claimmanager:";
    private static final String NODE = "io.claimmanager:node=1,type=Node";
    private static final String CONTAINER = "io.claimmanager:name=\"default\",node=1,type=Container";
    private static final String TASK = "io.claimmanager.monitor.ClaimManagerReportingTask";
    private static final long QUEUED_BYTES = 3L << 20;

    @Test
    void anOperatorSeesAQueueInJmxAndInABulletinAndThenSeesItReclaimed() throws IOException {
        assertThat(Files.readString(Path.of("../docs/monitoring.md"))).contains(FILTER_PROPERTY + "=" + FILTER);
        try (NiFiHome home = NiFiHome.scratch()
                        .use(Repositories.OURS)
                        .set(NiFiHome.ARCHIVE_ENABLED, false)
                        .set(FILTER_PROPERTY, FILTER);
                NiFiNode node = new NiFiNode(home).start()) {
            Group flow = node.root();
            Processor source = flow.add(
                    "GenerateFlowFile", Map.of("File Size", "1 MB", "Batch Size", "3", "Unique FlowFiles", "true"));
            Connection queue = flow.park(source, "success").named("invoices");
            source.runOnce();
            queue.awaitQueued(3);

            awaitAtLeast(node, CONTAINER, "LiveBytes", QUEUED_BYTES);
            assertThat(metric(node, NODE, "Health").asString()).isEqualTo("HEALTHY");
            assertThat(metric(node, NODE, "BarrierWaiters").asLong()).isPositive();
            assertThat(metric(node, NODE, "BarrierLongestMillis").asDouble()).isPositive();

            assertThatTheTaskIsDocumented(node.api(), startTask(node.api()));
            assertThat(Wait.until("the task has raised a bulletin", () -> naming(node), found -> !found.isEmpty()))
                    .singleElement(STRING)
                    .contains("GenerateFlowFile to Funnel", "3 MB in 3 FlowFiles");
            assertThat(node.log().text()).contains("Container 'default': 3 MB live");

            queue.empty();
            awaitAtLeast(node, NODE, "ReclaimedBytes", QUEUED_BYTES);
            assertThat(naming(node)).as("bulletins, after many runs").hasSize(1);
            assertThat(node.log().errors()).isEmpty();
        }
    }

    /** Returns the bundle that NiFi found the task in. */
    private static JsonNode startTask(RestClient api) {
        Map<String, String> properties = Map.of("Connection Size Threshold", "2 MB");
        String path = "/reporting-tasks/"
                + api.create("/controller/reporting-tasks", Map.of("type", TASK, "properties", properties));
        api.update(path, Map.of("schedulingPeriod", "200 millis"));
        JsonNode task = Wait.until(
                "the task is valid",
                () -> api.get(path).path("component"),
                read -> read.path("validationStatus").asString().equals("VALID"));
        api.runStatus(path, "RUNNING");
        return task.path("bundle");
    }

    /** Reads what NiFi's UI shows under View Documentation. */
    private static void assertThatTheTaskIsDocumented(RestClient api, JsonNode bundle) {
        JsonNode definition = api.get(String.join(
                "/",
                "/flow/reporting-task-definition",
                bundle.path("group").asString(),
                bundle.path("artifact").asString(),
                bundle.path("version").asString(),
                TASK));
        assertThat(definition.path("typeDescription").asString()).contains("disk space");
        assertThat(definition.path("propertyDescriptors").findValuesAsString("description"))
                .hasSize(5);
    }

    private static List<String> naming(NiFiNode node) {
        return node.bulletins().stream()
                .filter(message -> message.contains("\"invoices\""))
                .toList();
    }

    private static void awaitAtLeast(NiFiNode node, String bean, String attribute, long least) {
        Wait.until(attribute + " is " + least, () -> metric(node, bean, attribute), read -> read.asLong() >= least);
    }

    private static JsonNode metric(NiFiNode node, String bean, String attribute) {
        JsonNode results = node.api().get("/system-diagnostics/jmx-metrics").path("jmxMetricsResults");
        for (JsonNode result : results) {
            if (result.path("beanName").asString().equals(bean)
                    && result.path("attributeName").asString().equals(attribute)) {
                return result.path("attributeValue");
            }
        }
        throw new AssertionError(bean + " has no " + attribute + " in " + results);
    }
}
