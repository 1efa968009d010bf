package io.claimmanager.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command on one NiFi home. Subclasses are loaded before NiFi's jars, so their signatures name none of its types. */
abstract class HomeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NIFI_HOME", description = "The directory that holds NiFi's conf and lib.")
    private @Nullable Path directory;

    @Option(
            names = "--properties",
            paramLabel = "FILE",
            description = "The node's properties, if not in NIFI_HOME/conf/nifi.properties.")
    private @Nullable Path properties;

    @Spec
    private @Nullable CommandSpec spec;

    final Home home() throws IOException {
        return Home.open(Objects.requireNonNull(directory), properties);
    }

    final PrintWriter out() {
        return commandLine().getOut();
    }

    final PrintWriter err() {
        return commandLine().getErr();
    }

    private CommandLine commandLine() {
        return Objects.requireNonNull(spec).commandLine();
    }
}
