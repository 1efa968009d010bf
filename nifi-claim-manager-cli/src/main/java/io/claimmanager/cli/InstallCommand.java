package io.claimmanager.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "install", description = "Copies the NAR into lib and sets three properties. Changes no data.")
final class InstallCommand extends HomeCommand {
    @Option(names = "--nar", paramLabel = "FILE", description = "The NAR, if not the one beside this program's jar.")
    private @Nullable Path nar;

    @Option(names = "--dry-run", description = "Say what would change, and change nothing.")
    private boolean dryRun;

    @Override
    public Integer call() throws IOException {
        Installer installer = new Installer(home(), nar == null ? Nar.besideProgram() : Nar.requireOurs(nar));
        if (dryRun) {
            installer.describe(out(), err());
        } else {
            installer.run(out(), err());
        }
        return 0;
    }
}
