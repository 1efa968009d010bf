package io.claimmanager.monitor;

import io.claimmanager.status.NodeStatus.Holding;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.nifi.controller.status.ConnectionStatus;
import org.apache.nifi.controller.status.ProcessGroupStatus;
import org.apache.nifi.util.FormatUtils;

/** A connection that keeps content on disk, under a name that an operator can find on the canvas. */
record Holder(String name, Holding holding) {

    /** Returns the connections that hold anything, largest first. */
    static List<Holder> rank(Map<String, Holding> holdings, ProcessGroupStatus flow) {
        Map<String, String> names = new HashMap<>();
        collectNames(flow, names);
        return holdings.entrySet().stream()
                .filter(entry -> entry.getValue().bytes() > 0)
                .map(entry -> new Holder(
                        names.getOrDefault(entry.getKey(), entry.getKey() + " (no longer in the flow)"),
                        entry.getValue()))
                .sorted(Comparator.comparingLong(Holder::bytes).reversed().thenComparing(Holder::name))
                .toList();
    }

    /** Lists the first few, each on a new line, and counts the rest. */
    static String describe(List<Holder> holders, int most) {
        if (holders.isEmpty()) {
            return " none";
        }
        String named = holders.stream().limit(most).map(Holder::describe).collect(Collectors.joining());
        return holders.size() > most ? named + "\n- and " + (holders.size() - most) + " more" : named;
    }

    long bytes() {
        return holding.bytes();
    }

    private String describe() {
        return String.format(
                Locale.ROOT,
                "\n- %s in %,d FlowFile%s: %s",
                FormatUtils.formatDataSize((double) holding.bytes()),
                holding.flowFiles(),
                holding.flowFiles() == 1 ? "" : "s",
                name);
    }

    private static void collectNames(ProcessGroupStatus group, Map<String, String> names) {
        for (ConnectionStatus connection : group.getConnectionStatus()) {
            names.put(connection.getId(), nameOf(connection, group));
        }
        group.getProcessGroupStatus().forEach(child -> collectNames(child, names));
    }

    /** Control characters are replaced, so that a name cannot forge a log line or drive a terminal. */
    private static String nameOf(ConnectionStatus connection, ProcessGroupStatus group) {
        String route = "from %s to %s, in %s"
                .formatted(connection.getSourceName(), connection.getDestinationName(), group.getName());
        String name = connection.getName();
        return (name == null || name.isBlank() ? route : "\"" + name + "\", " + route).replaceAll("\\p{Cc}", "?");
    }
}
