package io.claimmanager.benchmarks;

import io.claimmanager.benchmarks.suite.RepositoriesSuite;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The program behind {@code scripts/bench}. */
@Command(
        name = "scripts/bench",
        description = "Measures our repositories against NiFi's. Prints Markdown, and progress to standard error.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        sortOptions = false,
        usageHelpWidth = 120,
        scope = ScopeType.INHERIT,
        subcommands = {RepositoriesSuite.class})
public final class Bench {

    private Bench() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench()).setExpandAtFiles(false).execute(args));
    }
}
