package io.claimmanager.benchmarks;

import io.claimmanager.benchmarks.suite.FeaturesSuite;
import io.claimmanager.benchmarks.suite.InspectSuite;
import io.claimmanager.benchmarks.suite.LargeSuite;
import io.claimmanager.benchmarks.suite.ManagerSuite;
import io.claimmanager.benchmarks.suite.NodeSuite;
import io.claimmanager.benchmarks.suite.RepositoriesSuite;
import io.claimmanager.benchmarks.suite.ScaleSuite;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The program behind {@code scripts/bench}. */
@Command(
        name = "scripts/bench",
        description = "Measures our repositories against NiFi's. Prints Markdown, and progress to standard error.",
        showDefaultValues = true,
        sortOptions = false,
        usageHelpWidth = 120,
        scope = ScopeType.INHERIT,
        subcommands = {
            RepositoriesSuite.class,
            NodeSuite.class,
            LargeSuite.class,
            FeaturesSuite.class,
            ScaleSuite.class,
            InspectSuite.class,
            ManagerSuite.class
        })
public final class Bench {

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this. After a suite's name, show its options.")
    boolean help;

    private Bench() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench()).setExpandAtFiles(false).execute(args));
    }
}
