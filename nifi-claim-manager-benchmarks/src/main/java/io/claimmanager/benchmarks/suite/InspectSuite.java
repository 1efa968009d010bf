package io.claimmanager.benchmarks.suite;

import io.claimmanager.benchmarks.driver.Driver;
import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.benchmarks.report.Series;
import io.claimmanager.benchmarks.report.Table;
import io.claimmanager.benchmarks.run.Arena;
import io.claimmanager.benchmarks.run.Contender;
import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.benchmarks.run.Trial;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line's {@code inspect}, as an operator runs it. Stock has nothing to compare it with. */
@Command(name = "inspect", description = "The inspect command on a small and a large stopped node (1 minute).")
public final class InspectSuite extends Suite {

    private static final int SIZE = 700;

    private record Row(String name, int flowFiles) {}

    private static final List<Row> ROWS = List.of(new Row("small", 100), new Row("large", 1_000_000));

    private record Fill(int count) implements Trial {
        @Override
        public Map<String, Double> run(TestNode.Builder settings) throws IOException {
            try (TestNode node = settings.start()) {
                new Driver(node).fill(count, SIZE);
            }
            return Map.of();
        }
    }

    @Option(names = "--rounds", paramLabel = "N", description = "Runs on each node.")
    int rounds = 3;

    @Override
    List<String> rows() {
        return ROWS.stream().map(Row::name).toList();
    }

    @Override
    void run(Arena arena) throws IOException {
        Table table = new Table(List.of("FlowFiles"), List.of("Time"));
        for (Row row : ROWS) {
            if (options.wants(row.name())) {
                table.add(Figures.of(row.flowFiles()), measure(arena, row).spread(" s"));
            }
        }
        table.print("`claim-manager inspect` on a stopped node with one queue of " + SIZE + " B FlowFiles, in the page"
                + " cache. The median of " + rounds + " runs, which include the start of the JVM.");
    }

    private Series measure(Arena arena, Row row) throws IOException {
        try (NiFiHome home = NiFiHome.create(Files.createTempDirectory(options.directory(), "claim-manager-node-"))) {
            home.use(Contender.INGEST.repositories());
            options.properties(Contender.INGEST).forEach(home::set);
            arena.forked(new Fill(row.flowFiles())).take(Contender.INGEST, home.path());
            Machine.flushDisks();
            return new Series(Stream.generate(() -> Stopwatch.secondsFor(() -> inspect(home)))
                    .limit(rounds)
                    .toList());
        }
    }

    /** Throws unless the command finds the node sound. */
    private void inspect(NiFiHome home) {
        Path java = options.jvm().javaHome().resolve("bin/java");
        io.claimmanager.harness.Command.run(
                java, "-jar", System.getProperty("claimmanager.cli"), "inspect", home.path());
    }
}
