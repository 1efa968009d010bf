package io.claimmanager.harness;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A processor in a node's flow. */
public record Processor(RestClient api, String id, String groupId) implements Endpoint {
    @Override
    public String type() {
        return "PROCESSOR";
    }

    public Processor named(String name) {
        api.update(path(), Map.of("name", name));
        return this;
    }

    public Processor properties(Map<String, String> properties) {
        return configure("properties", properties);
    }

    /** Drops what goes to these relationships. */
    public Processor dropping(String... relationships) {
        return configure("autoTerminatedRelationships", List.of(relationships));
    }

    public Processor tasks(int concurrentTasks) {
        return configure("concurrentlySchedulableTaskCount", concurrentTasks);
    }

    public Processor every(Duration period) {
        return configure("schedulingPeriod", period.toMillis() + " ms");
    }

    /** Lets NiFi batch this processor's commits. */
    public Processor runDuration(Duration duration) {
        return configure("runDurationMillis", duration.toMillis());
    }

    public void start() {
        requireValid();
        api.runStatus(path(), "RUNNING");
    }

    /** Returns once its last task has ended. */
    public void stop() {
        api.runStatus(path(), "STOPPED");
        awaitStopped();
    }

    /** Triggers it once, and returns when that has ended. */
    public void runOnce() {
        requireValid();
        api.runStatus(path(), "RUN_ONCE");
        awaitStopped();
    }

    void requireValid() {
        JsonNode component = Wait.until(
                "the processor is validated",
                () -> api.get(path()).path("component"),
                read -> !read.path("validationStatus").asString().equals("VALIDATING"));
        if (!component.path("validationErrors").isEmpty()) {
            throw new IllegalStateException(
                    component.path("name") + " is invalid: " + component.path("validationErrors"));
        }
    }

    private void awaitStopped() {
        Wait.until("the processor has stopped", () -> {
            JsonNode status = api.get(path()).at("/status/aggregateSnapshot");
            return !status.path("runStatus").asString().equals("Running")
                    && status.path("activeThreadCount").asInt() == 0;
        });
    }

    private Processor configure(String field, Object value) {
        api.update(path(), Map.of("config", Map.of(field, value)));
        return this;
    }

    private String path() {
        return "/processors/" + id;
    }
}
