package io.claimmanager.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.File;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * NiFi as a child process on loopback. It can be stopped or killed and started again; its address, and so every handle
 * on its flow, stays good. Closing it kills it, as does the exit of this JVM.
 */
public final class NiFiNode implements AutoCloseable {
    private static final String STARTED = "Started Application in";
    private static final int SIGSTOP = 19;

    private final NiFiHome home;
    private final Jvm jvm;
    private final int webPort;
    private final int managementPort = Loopback.freePort();
    private final RestClient api;
    private final AtExit cleanUp = new AtExit(this::kill);
    private volatile @Nullable Process process;
    private NodeLog log;

    public NiFiNode(NiFiHome home) {
        this(home, Jvm.quick());
    }

    public NiFiNode(NiFiHome home, Jvm jvm) {
        this.home = home;
        this.jvm = jvm;
        this.webPort = Integer.parseInt(home.get(NiFiHome.WEB_PORT));
        this.api = new RestClient(Loopback.uri(webPort, "/nifi-api"));
        this.log = new NodeLog(home.resolve("logs/nifi-app.log"), 0);
    }

    /**
     * Returns once the flow is loaded and the REST API answers.
     *
     * @throws StartFailedException if NiFi gives up instead
     */
    public NiFiNode start() {
        return launch().awaitStarted();
    }

    /** The first half of {@link #start}, so that several nodes can boot at once. */
    public NiFiNode launch() {
        if (isRunning()) {
            throw new IllegalStateException("The node in " + home.path() + " is already running");
        }
        UnpackedNars.lendTo(home);
        File output = log.file().toFile();
        log = new NodeLog(log.file(), output.length());
        process = Unchecked.get(() -> new ProcessBuilder(command())
                .directory(home.path().toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(output))
                .start());
        return this;
    }

    /** The second half of {@link #start}. */
    public NiFiNode awaitStarted() {
        Wait.until("NiFi has started", () -> !isRunning() || log.text().contains(STARTED));
        if (!isRunning()) {
            List<String> errors = log.errors();
            throw new StartFailedException(
                    "NiFi did not start:\n" + (errors.isEmpty() ? log.text() : String.join("", errors)));
        }
        UnpackedNars.keepFrom(home);
        return this;
    }

    /** Shuts down in good order, with SIGTERM. */
    public void stop() {
        Process running = requireNonNull(process, "The node was never started");
        running.destroy();
        if (!Unchecked.get(() -> running.waitFor(Wait.LIMIT.toSeconds(), TimeUnit.SECONDS))) {
            throw new IllegalStateException("NiFi did not shut down. Its errors: " + log.errors());
        }
    }

    /** Sends SIGKILL, and returns once the process has gone. */
    public void kill() {
        Process running = process;
        if (running != null) {
            Unchecked.run(() -> running.destroyForcibly().waitFor());
        }
    }

    /** Sends SIGSTOP, after which no thread returns from a system call. Only a kill can follow. Linux only. */
    public void freeze() {
        LibC.INSTANCE.kill(Math.toIntExact(pid()), SIGSTOP);
        Path status = Path.of("/proc/" + pid() + "/status");
        while (!Unchecked.get(() -> Files.readString(status)).contains("(stopped)")) {
            Wait.sleep(Duration.ofMillis(1));
        }
    }

    public boolean isRunning() {
        Process running = process;
        return running != null && running.isAlive();
    }

    public long pid() {
        return requireNonNull(process, "The node was never started").pid();
    }

    public NiFiHome home() {
        return home;
    }

    /** The log of the latest run. */
    public NodeLog log() {
        return log;
    }

    public URI ui() {
        return Loopback.uri(webPort, "/nifi/");
    }

    public RestClient api() {
        return api;
    }

    public Group root() {
        return new Group(api, api.get("/process-groups/root").path("id").asString());
    }

    /** NiFi saves its flow a moment after each change. Call this between building a flow and a kill. */
    public void awaitFlowSaved() {
        String token = UUID.randomUUID().toString();
        api.update("/process-groups/" + root().id(), Map.of("comments", token));
        Wait.until("the flow is saved", () -> savedFlow().contains(token));
    }

    public Provenance provenance() {
        return new Provenance(api);
    }

    /** The total of the counters with this name, which UpdateCounter keeps. */
    public long counter(String name) {
        long total = 0;
        for (JsonNode counter : api.get("/counters").at("/counters/aggregateSnapshot/counters")) {
            if (counter.path("name").asString().equals(name)
                    && counter.path("context").asString().startsWith("All ")) {
                total += counter.path("valueCount").asLong();
            }
        }
        return total;
    }

    /** The attributes of our node's MBean, by name, through NiFi's jmx-metrics endpoint. */
    public Map<String, JsonNode> metrics() {
        Map<String, JsonNode> metrics = new TreeMap<>();
        for (JsonNode metric : api.get("/system-diagnostics/jmx-metrics?beanNameFilter=type=Node")
                .path("jmxMetricsResults")) {
            metrics.put(metric.path("attributeName").asString(), metric.path("attributeValue"));
        }
        return metrics;
    }

    /** The messages on the bulletin board. */
    public List<String> bulletins() {
        return api.get("/flow/bulletin-board").findValuesAsString("message");
    }

    /** What {@code nifi.sh diagnostics --verbose} prints. */
    public String verboseDiagnostics() {
        try (RestClient management = new RestClient(Loopback.uri(managementPort, "/health"))) {
            return new String(management.download("/diagnostics?verbose=true"), UTF_8);
        }
    }

    @Override
    public void close() {
        cleanUp.close();
        api.close();
    }

    private String savedFlow() {
        return Unchecked.get(() -> {
            try (InputStream in = new GZIPInputStream(Files.newInputStream(home.resolve("conf/flow.json.gz")))) {
                return new String(in.readAllBytes(), UTF_8);
            } catch (NoSuchFileException | EOFException beingReplaced) {
                return "";
            }
        });
    }

    private List<String> command() {
        Path lib = home.resolve("lib");
        List<String> command = new ArrayList<>();
        command.add(jvm.javaHome().resolve("bin/java").toString());
        command.addAll(jvm.options());
        command.addAll(List.of(
                "-classpath",
                home.resolve("conf") + File.pathSeparator + lib.resolve("*"),
                "-Djava.awt.headless=true",
                "-Djava.io.tmpdir=" + home.directory("work/tmp"),
                "-Dnifi.properties.file.path=" + home.propertiesFile(),
                "-Dorg.apache.nifi.management.server.address=" + Loopback.HOST + ":" + managementPort,
                "org.apache.nifi.NiFi"));
        return command;
    }
}
