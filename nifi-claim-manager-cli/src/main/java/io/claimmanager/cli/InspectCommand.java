package io.claimmanager.cli;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "inspect",
        description = "Shows where the disk went, and whether every FlowFile has its content. Changes nothing.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {"0:the node is sound", "1:it is not", "2:wrong arguments", "3:it could not be inspected"})
final class InspectCommand extends HomeCommand {
    @Option(names = "--json", description = "Print everything as JSON, in place of tables.")
    private boolean json;

    @Option(names = "--all", description = "Print every row of each table, not just the first 20.")
    private boolean all;

    @Override
    public Integer call() throws IOException {
        Findings findings;
        try (ProgressLines progress = new ProgressLines(err())) {
            findings = Findings.of(home(), progress);
        }
        if (json) {
            JsonReport.print(findings, out());
        } else {
            new TableReport(findings, all ? Integer.MAX_VALUE : 20, out()).print();
        }
        out().flush();
        return findings.isSound() ? 0 : Main.UNSOUND;
    }
}
