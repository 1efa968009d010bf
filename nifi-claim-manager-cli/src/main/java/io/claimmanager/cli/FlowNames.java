package io.claimmanager.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Reads what the connections are called from a node's saved flow. */
final class FlowNames {
    /**
     * A connection as NiFi's canvas shows it.
     *
     * @param name its own, or else those of its relationships
     * @param group the names of the process groups from the root down
     */
    record Connection(String name, String source, String destination, String group) {}

    private FlowNames() {}

    /** Returns the connections by the identifiers of their queues. */
    static Map<String, Connection> read(Path flow) throws IOException {
        JsonFactory json = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE) // as NiFi, for scripts and schemas held in properties
                        .build())
                .build();
        try (InputStream file = Files.newInputStream(flow);
                InputStream in = new GZIPInputStream(file)) {
            JsonNode root = new ObjectMapper(json).readTree(in).path("rootGroup");
            Map<String, Connection> connections = new HashMap<>();
            collect(root, name(root), connections);
            return connections;
        } catch (JacksonException e) {
            throw new IOException(e.getOriginalMessage(), e);
        }
    }

    private static void collect(JsonNode group, String path, Map<String, Connection> connections) {
        for (JsonNode connection : group.path("connections")) {
            StringJoiner relationships = new StringJoiner(", ");
            connection
                    .path("selectedRelationships")
                    .forEach(relationship -> relationships.add(relationship.asString()));
            connections.put(
                    connection.path("instanceIdentifier").asString(),
                    new Connection(
                            name(connection).isEmpty() ? relationships.toString() : name(connection),
                            name(connection.path("source")),
                            name(connection.path("destination")),
                            path));
        }
        for (JsonNode child : group.path("processGroups")) {
            collect(child, path + " / " + name(child), connections);
        }
    }

    private static String name(JsonNode component) {
        return component.path("name").asString("");
    }
}
