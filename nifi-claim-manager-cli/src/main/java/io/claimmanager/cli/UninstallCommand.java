package io.claimmanager.cli;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "uninstall",
        description = "Makes the repositories plain again, restores the properties and removes the NAR.")
final class UninstallCommand extends HomeCommand {
    @Option(names = "--dry-run", description = "Say what would change, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--data-only",
            description = "Only make the repositories plain, where something else manages conf and lib.")
    private boolean dataOnly;

    @Override
    public Integer call() throws IOException {
        try (ProgressLines progress = new ProgressLines(err())) {
            Uninstaller uninstaller =
                    dataOnly ? Uninstaller.ofData(home(), progress) : Uninstaller.ofEverything(home(), progress);
            if (dryRun) {
                uninstaller.describe(out());
            } else {
                uninstaller.run(out());
            }
        }
        return 0;
    }
}
