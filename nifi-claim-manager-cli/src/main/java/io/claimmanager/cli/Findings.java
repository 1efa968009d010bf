package io.claimmanager.cli;

import io.claimmanager.cli.FlowNames.Connection;
import io.claimmanager.config.Settings;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.offline.Inspection;
import io.claimmanager.offline.Progress;
import io.claimmanager.offline.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.nifi.util.NiFiProperties;

/** An inspection of the repositories, with what the rest of the home adds: names, and faults of the install. */
record Findings(
        Path home,
        boolean installed,
        Report report,
        Map<String, Connection> connections,
        List<String> problems,
        List<String> notes) {

    static Findings of(Home home, Progress progress) throws IOException {
        Selection selection = new Selection(home.properties());
        selection.requireKnown();
        Settings settings = selection.settings(home);
        RunningNode node = new RunningNode(home, settings);
        node.requireStopped();
        Report report = Inspection.of(settings, new LocalDisk(), progress);
        node.requireStopped(); // one that started meanwhile has changed what was being read

        List<String> problems = new ArrayList<>(report.problems());
        problems.addAll(selection.conflicts(home));
        checkInstall(home, selection, report, problems);
        List<String> notes = new ArrayList<>(report.notes());
        return new Findings(
                home.directory(), selection.isOurs(), report, nameQueues(home, report, notes), problems, notes);
    }

    boolean isSound() {
        return problems.isEmpty();
    }

    private static void checkInstall(Home home, Selection selection, Report report, List<String> problems)
            throws IOException {
        long nars = home.nars().stream().filter(Nar::isOurs).count();
        if (selection.isStock()) {
            if (report.containers().stream().anyMatch(container -> container.holedFiles() > 0)) {
                problems.add("Content files have holes, so NiFi's own repositories will refuse to start. Run"
                        + " 'claim-manager uninstall', or 'claim-manager install'.");
            }
        } else if (!selection.isOurs()) {
            problems.add("Only one of the two repositories is the claim manager's, so NiFi will not start. Run"
                    + " 'claim-manager install', or 'claim-manager uninstall'.");
        } else if (nars != 1) {
            problems.add("NiFi needs exactly one NAR of the claim manager to start, and would find " + nars
                    + ". Run 'claim-manager install'.");
        }
    }

    private static Map<String, Connection> nameQueues(Home home, Report report, List<String> notes) {
        if (report.queues().isEmpty()) {
            return Map.of();
        }
        Path flow = home.path(NiFiProperties.FLOW_CONFIGURATION_FILE, "conf/flow.json.gz");
        try {
            Map<String, Connection> connections = FlowNames.read(flow);
            long orphans = report.queues().stream()
                    .filter(queue -> !connections.containsKey(queue.id()))
                    .mapToLong(Report.Queue::flowFiles)
                    .sum();
            if (orphans > 0) {
                notes.add("%s belong to connections that %s no longer has. They return if those connections do."
                        .formatted(Text.count(orphans, "FlowFile"), flow));
            }
            return connections;
        } catch (IOException e) {
            notes.add("Connections are shown by identifier, because the flow cannot be read (" + e + ").");
            return Map.of();
        }
    }
}
