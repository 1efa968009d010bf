package io.claimmanager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.claimmanager.cli.TestHome.Result;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class InspectTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private TestHome home;
    private String queue;
    private Path content;

    @BeforeEach
    void queueOneFlowFile(@TempDir Path scratch) throws IOException {
        home = new TestHome(scratch);
        try (TestNode node = TestNode.stock(home.path).archive(false).start()) {
            queue = node.queue("a").getIdentifier();
            content = node.file(Address.of(node.ingest("a", new byte[5000]).getFirst()));
        }
    }

    @Test
    void aSoundNodeShowsItsConnectionsByNameAndExitsWithZero() throws IOException {
        saveFlow("Übergabe");

        Result result = home.run("inspect");

        assertThat(result.status()).isZero();
        assertThat(result.out())
                .containsPattern("8.0 KB +4.9 KB +1 +0 +Root / Inner: Get -> Put \\[Übergabe]")
                .contains("The node is sound.");
    }

    @Test
    void missingContentIsListedAndExitsWithOne() throws IOException {
        Files.delete(content);

        Result tables = home.run("inspect");
        Result json = home.run("inspect", "--json");

        assertThat(List.of(tables.status(), json.status())).containsOnly(Main.UNSOUND);
        assertThat(tables.out()).containsPattern("missing +5,000").contains(content.toString(), "not sound");
        JsonNode report = JSON.readTree(json.out());
        assertThat(report.get("sound").asBoolean()).isFalse();
        assertThat(report.at("/damaged/0/path").asString()).isEqualTo(content.toString());
        assertThat(report.at("/damaged/0/fileLength").isNull()).isTrue();
    }

    @Test
    void aNameIsNeverObeyedByATerminalAndReachesScriptsUnchanged() throws IOException {
        String name = "\033[2J\u009b31m\u202e%s $1 \\\r\nThe node is fine";
        saveFlow(name);

        String tables = home.run("inspect").out();
        String json = home.run("inspect", "--json").out();

        assertThat(tables).contains("\\u001b[2J\\u009b31m\\u202e%s $1 \\\\u000d\\u000aThe node is fine");
        assertThat(json).matches("[ -~\r\n]*");
        assertThat(JSON.readTree(json).at("/queues/0/connection/name").asString())
                .isEqualTo(name);
    }

    @Test
    void withoutAReadableFlowConnectionsGoByIdentifier() throws IOException {
        Files.writeString(home.path.resolve("conf/flow.json.gz"), "cut short");

        Result result = home.run("inspect");

        assertThat(result.status()).isZero();
        assertThat(result.out()).contains(queue, "the flow cannot be read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"rootGroup\": {\"name\": \"Ro", "<flowController/>"})
    void aWellPackedFlowThatIsNotJsonIsUnreadableToo(String flow) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(home.path.resolve("conf/flow.json.gz")))) {
            out.write(flow.getBytes(UTF_8));
        }

        Result result = home.run("inspect");

        assertThat(result.status()).isZero();
        assertThat(result.out()).contains(queue, "the flow cannot be read");
    }

    @Test
    void longTablesAreCutUnlessAllIsAsked() throws IOException {
        for (int i = 0; i < 25; i++) {
            Files.write(content.resolveSibling("1000-" + i), new byte[1]);
        }

        assertThat(home.run("inspect").out()).contains("and 5 more");
        assertThat(home.run("inspect", "--all").out().lines())
                .filteredOn(line -> line.contains("/1000-"))
                .hasSize(25);
    }

    @Test
    void anInstallWhoseNarHasGoneIsNotSound() throws IOException {
        home.install();
        Files.delete(home.path.resolve("lib/nifi-claim-manager-nar-2.0.nar"));

        assertThat(home.run("inspect").out()).contains("exactly one NAR", "not sound");
    }

    @Test
    void aRunningNodeIsRefused() throws IOException {
        try (TestNode running = TestNode.ours(home.path).start()) {
            for (String command : List.of("inspect", "uninstall")) {
                Result result = home.run(command);
                assertThat(result.status()).isEqualTo(Main.FAILED);
                assertThat(result.err()).contains("claim-manager.lock", "Stop NiFi");
            }
        }
    }

    @Test
    void aLongScanSaysHowFarItHasGot() {
        StringWriter err = new StringWriter();
        try (ProgressLines progress = new ProgressLines(new PrintWriter(err), Duration.ofMillis(1))) {
            progress.update("Reading swap files", 12, 1000);
            await().until(() -> err.toString().contains("Reading swap files: 12 of 1,000"));
        }
    }

    private void saveFlow(String name) throws IOException {
        Map<String, Object> connection = Map.of(
                "instanceIdentifier",
                queue,
                "name",
                name,
                "source",
                Map.of("name", "Get"),
                "destination",
                Map.of("name", "Put"));
        Map<String, Object> inner = Map.of("name", "Inner", "connections", List.of(connection));
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(home.path.resolve("conf/flow.json.gz")))) {
            JSON.writeValue(out, Map.of("rootGroup", Map.of("name", "Root", "processGroups", List.of(inner))));
        }
    }
}
