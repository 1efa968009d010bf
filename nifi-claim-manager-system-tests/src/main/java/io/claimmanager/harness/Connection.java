package io.claimmanager.harness;

import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A connection in a node's flow, and its queue. */
public record Connection(RestClient api, String id) {
    public Connection named(String name) {
        return configure(Map.of("name", name));
    }

    /** Lifts back pressure. */
    public Connection unbounded() {
        return configure(Map.of("backPressureObjectThreshold", 0, "backPressureDataSizeThreshold", "0 B"));
    }

    /** Sets any fields of NiFi's ConnectionDTO, such as {@code loadBalanceStrategy} or {@code prioritizers}. */
    public Connection configure(Map<String, ?> fields) {
        api.update(path(), fields);
        return this;
    }

    public long queued() {
        return api.get(path()).at("/status/aggregateSnapshot/flowFilesQueued").asLong();
    }

    public void awaitQueued(long count) {
        Wait.until(count + " FlowFiles are queued", this::queued, queued -> queued == count);
    }

    /** Downloads the FlowFiles that NiFi lists, which are the first hundred, by file name. */
    public Map<String, byte[]> contents() {
        Map<String, byte[]> contents = new LinkedHashMap<>();
        JsonNode listing = api.complete(queuePath() + "/listing-requests", "listingRequest", Map.of());
        for (JsonNode flowFile : listing.path("flowFileSummaries")) {
            String node = flowFile.has("clusterNodeId")
                    ? "?clusterNodeId=" + flowFile.path("clusterNodeId").asString()
                    : "";
            contents.put(
                    flowFile.path("filename").asString(),
                    api.download(
                            queuePath() + "/flowfiles/" + flowFile.path("uuid").asString() + "/content" + node));
        }
        return contents;
    }

    /** Does what "Empty queue" does in the UI. */
    public void empty() {
        api.complete(queuePath() + "/drop-requests", "dropRequest", Map.of());
    }

    private String path() {
        return "/connections/" + id;
    }

    private String queuePath() {
        return "/flowfile-queues/" + id;
    }
}
