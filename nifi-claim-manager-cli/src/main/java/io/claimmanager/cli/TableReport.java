package io.claimmanager.cli;

import static io.claimmanager.cli.Text.number;
import static io.claimmanager.cli.Text.size;

import io.claimmanager.cli.FlowNames.Connection;
import io.claimmanager.offline.Report;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Prints findings for people. Figures come first in a row and the name last, so no name can upset the columns. */
record TableReport(Findings findings, int mostRows, PrintWriter out) {
    void print() {
        Report report = findings.report();
        Report.FlowFiles flowFiles = report.flowFiles();
        line("Home:       " + findings.home() + (findings.installed() ? " (claim manager)" : " (stock)"));
        line("FlowFiles:  %s, with %s, taking %s in %s"
                .formatted(
                        number(flowFiles.count()),
                        Text.count(flowFiles.swapFiles(), "swap file"),
                        size(flowFiles.diskBytes()),
                        flowFiles.directory()));
        table(
                "Where the disk went",
                List.of("Live", "Dead", "Unreferenced", "Archived", "Other", "Holes", "Container"),
                report.containers(),
                container -> List.of(
                        size(container.liveBytes()),
                        size(container.deadBytes()),
                        size(container.unreferencedBytes()),
                        size(container.archivedBytes()),
                        size(container.otherBytes()),
                        size(container.holeBytes()),
                        container.name() + " (" + container.directory() + ")"));
        table(
                "Connections that hold it",
                List.of("Held", "Content", "FlowFiles", "Swapped", "Connection"),
                report.queues(),
                queue -> List.of(
                        size(queue.heldBytes()),
                        size(queue.contentBytes()),
                        number(queue.flowFiles()),
                        number(queue.swapped()),
                        name(queue.id())));
        table(
                "Files that nothing refers to (NiFi archives or deletes them when it starts)",
                List.of("Size", "File"),
                report.unreferenced(),
                file -> List.of(size(file.diskBytes()), file.path()));
        table(
                "FlowFiles whose content is missing or short",
                List.of("File has", "Needs", "FlowFile"),
                report.damaged(),
                damage -> List.of(
                        damage.fileLength() == null ? "missing" : number(damage.fileLength()),
                        number(damage.neededLength()),
                        "%s (%s) in %s, from %s"
                                .formatted(damage.uuid(), damage.filename(), name(damage.queue()), damage.path())));
        out.println();
        findings.notes().forEach(note -> line("Note: " + note));
        findings.problems().forEach(problem -> line("Problem: " + problem));
        line(findings.isSound() ? "The node is sound." : "The node is not sound.");
    }

    private String name(String queue) {
        Connection connection = findings.connections().get(queue);
        return connection == null
                ? queue
                : "%s: %s -> %s%s"
                        .formatted(
                                connection.group(),
                                connection.source(),
                                connection.destination(),
                                connection.name().isEmpty() ? "" : " [" + connection.name() + "]");
    }

    private <T> void table(String title, List<String> heads, List<T> items, Function<T, List<String>> cells) {
        if (items.isEmpty()) {
            return;
        }
        List<List<String>> rows = new ArrayList<>(List.of(heads));
        items.stream().limit(mostRows).map(cells).forEach(rows::add);
        int[] widths = IntStream.range(0, heads.size() - 1)
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        out.println();
        line(title);
        for (List<String> row : rows) {
            StringBuilder text = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                text.repeat(' ', 2 + widths[column] - row.get(column).length()).append(row.get(column));
            }
            line(text + "  " + row.getLast());
        }
        if (items.size() > mostRows) {
            line("  and " + number(items.size() - mostRows) + " more (--all shows them)");
        }
    }

    private void line(String text) {
        out.println(Text.printable(text));
    }
}
