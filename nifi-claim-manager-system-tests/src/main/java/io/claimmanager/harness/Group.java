package io.claimmanager.harness;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A process group in a node's flow. Components are laid out in the order they are added. */
public final class Group {
    private static final String STANDARD_PACKAGE = "org.apache.nifi.processors.standard.";
    private static final String UPDATE_ATTRIBUTE = "org.apache.nifi.processors.attributes.UpdateAttribute";
    private static final int ROWS = 4;

    private final RestClient api;
    private final String id;
    private int placed;

    Group(RestClient api, String id) {
        this.api = api;
        this.id = id;
    }

    public String id() {
        return id;
    }

    /** Adds UpdateAttribute or a standard processor, by its simple name. It runs as often as it can. */
    public Processor add(String type, Map<String, String> properties) {
        String className = type.equals("UpdateAttribute") ? UPDATE_ATTRIBUTE : STANDARD_PACKAGE + type;
        Map<String, ?> config = Map.of("properties", properties, "schedulingPeriod", "0 sec");
        return new Processor(api, place("processors", Map.of("type", className, "config", config)), id);
    }

    public Group addGroup(String name) {
        return new Group(api, place("process-groups", Map.of("name", name)));
    }

    /** Adds a group that runs on the stateless engine. */
    public Group addStatelessGroup(String name) {
        Group group = addGroup(name);
        api.update(group.path(), Map.of("executionEngine", "STATELESS"));
        return group;
    }

    public Endpoint addInputPort(String name) {
        return new Endpoint.Plain(place("input-ports", Map.of("name", name)), id, "INPUT_PORT");
    }

    public Endpoint addOutputPort(String name) {
        return new Endpoint.Plain(place("output-ports", Map.of("name", name)), id, "OUTPUT_PORT");
    }

    public Endpoint addFunnel() {
        return new Endpoint.Plain(place("funnels", Map.of()), id, "FUNNEL");
    }

    /** Ports and funnels have no relationships. */
    public Connection connect(Endpoint from, Endpoint to, String... relationships) {
        Map<String, ?> connection = Map.of(
                "source", from.reference(),
                "destination", to.reference(),
                "selectedRelationships", List.of(relationships));
        return new Connection(api, api.create(path() + "/connections", connection));
    }

    /** Connects each processor's "success" to the next. */
    public void chain(Processor... processors) {
        for (int i = 1; i < processors.length; i++) {
            connect(processors[i - 1], processors[i], "success");
        }
    }

    /** Connects to a dead end, where FlowFiles stay queued. */
    public Connection park(Endpoint from, String... relationships) {
        return connect(from, addFunnel(), relationships);
    }

    /** Starts everything in the group and below it. An invalid processor is an error. */
    public void start() {
        for (JsonNode processor :
                api.get(path() + "/processors?includeDescendantGroups=true").path("processors")) {
            new Processor(api, processor.path("id").asString(), id).requireValid();
        }
        schedule("RUNNING");
    }

    /** Returns once the last task has ended. */
    public void stop() {
        schedule("STOPPED");
        Wait.until("the group has stopped", () -> status("activeThreadCount") == 0);
    }

    /** The FlowFiles in all queues of the group and below it, those being worked on included. */
    public long queued() {
        return status("flowFilesQueued");
    }

    /** NiFi adds up the queues one by one and can miss a moving FlowFile, so the count must hold several times. */
    public void awaitQueued(long count) {
        Wait.until(
                count + " FlowFiles are left in the group",
                () -> List.of(queued(), queued(), queued(), queued()),
                readings -> readings.stream().allMatch(queued -> queued == count));
    }

    private long status(String field) {
        return api.get("/flow" + path() + "/status")
                .at("/processGroupStatus/aggregateSnapshot/" + field)
                .asLong();
    }

    private void schedule(String state) {
        api.put("/flow" + path(), Map.of("id", id, "state", state));
    }

    private String place(String collection, Map<String, ?> fields) {
        Map<String, Object> component = new HashMap<>(fields);
        component.put("position", Map.of("x", placed / ROWS * 640, "y", placed % ROWS * 240));
        placed++;
        return api.create(path() + "/" + collection, component);
    }

    private String path() {
        return "/process-groups/" + id;
    }
}
