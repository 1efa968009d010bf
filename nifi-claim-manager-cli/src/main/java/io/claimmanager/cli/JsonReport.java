package io.claimmanager.cli;

import io.claimmanager.offline.Report;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Prints findings for scripts. It is all ASCII, so it is the same in any locale and harmless on a terminal. */
final class JsonReport {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private JsonReport() {}

    static void print(Findings findings, PrintWriter out) {
        Report report = findings.report();
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("home", findings.home().toString());
        document.put("installed", findings.installed());
        document.put("sound", findings.isSound());
        document.put("problems", findings.problems());
        document.put("notes", findings.notes());
        document.put("flowFiles", report.flowFiles());
        document.put("containers", report.containers());
        document.put(
                "queues",
                report.queues().stream()
                        .map(queue -> JSON.<ObjectNode>valueToTree(queue)
                                .putPOJO("connection", findings.connections().get(queue.id())))
                        .toList());
        document.put("unreferenced", report.unreferenced());
        document.put("damaged", report.damaged());
        JSON.writerWithDefaultPrettyPrinter().writeValue(out, document);
        out.println();
    }
}
