package io.claimmanager.cli;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.claimmanager.offline.Report;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;

/** Prints findings for scripts. It is all ASCII, so it is the same in any locale and harmless on a terminal. */
final class JsonReport {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private JsonReport() {}

    static void print(Findings findings, PrintWriter out) throws IOException {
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
