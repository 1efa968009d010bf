package io.claimmanager.benchmarks.suite;

import static io.claimmanager.benchmarks.run.Contender.EVERY_COMMIT;
import static io.claimmanager.benchmarks.run.Contender.INGEST;
import static io.claimmanager.benchmarks.run.Contender.PERIODIC;
import static io.claimmanager.benchmarks.run.Contender.SHIPPED;
import static io.claimmanager.benchmarks.run.Contender.SYNC;
import static io.claimmanager.benchmarks.run.Contender.SYNC_8MB;

import io.claimmanager.benchmarks.report.Chart;
import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.benchmarks.report.Series;
import io.claimmanager.benchmarks.report.Table;
import io.claimmanager.benchmarks.run.Arena;
import io.claimmanager.benchmarks.run.Contender;
import io.claimmanager.benchmarks.run.Results;
import io.claimmanager.benchmarks.suite.Throughput.Work;
import io.claimmanager.harness.NiFiHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Ingest, rewrite, read and drop through the two repository interfaces. Rows with the same work share their turns. */
@Command(name = "repositories", description = "Throughput through the repository interfaces (11 minutes).")
public final class RepositoriesSuite extends Suite {

    private static final Work BATCHED = new Work(1 << 10, 100, 8);
    private static final Work SMALL = new Work(1 << 10, 1, 8);
    private static final Work ALONE = new Work(1 << 10, 1, 1);
    private static final Work MEDIUM = new Work(64 << 10, 1, 8);

    /** In the order they run: the first makes the most calls a second, and so warms the JVMs soonest. */
    private static final List<Work> WORKS = List.of(BATCHED, SMALL, ALONE, MEDIUM);

    private static final List<Match> MATCHES = List.of(
            new Match("ingest-1k-8t", SMALL, INGEST, SYNC),
            new Match("ingest-1k-1t", ALONE, INGEST, SYNC),
            new Match("ingest-64k-8t", MEDIUM, INGEST, SYNC_8MB),
            new Match("ingest-batched", BATCHED, INGEST, SHIPPED),
            new Match("every-commit-1k-8t", SMALL, EVERY_COMMIT, SYNC),
            new Match("periodic-64k-8t", MEDIUM, PERIODIC, SHIPPED),
            new Match("periodic-1k-1t", ALONE, PERIODIC, SHIPPED));
    private static final List<Modes> MODES = List.of(new Modes("modes-1k-8t", SMALL), new Modes("modes-1k-1t", ALONE));

    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(1);

    private sealed interface Row {
        String name();

        Work work();

        List<Contender> contenders();
    }

    private record Match(String name, Work work, Contender ours, Contender stock) implements Row {
        @Override
        public List<Contender> contenders() {
            return List.of(ours, stock, stock.tuned());
        }
    }

    private record Modes(String name, Work work) implements Row {
        @Override
        public List<Contender> contenders() {
            return List.of(INGEST, EVERY_COMMIT, PERIODIC);
        }
    }

    @Option(names = "--rounds", paramLabel = "N", description = "Turns for each contender.")
    int rounds = 3;

    @Option(names = "--seconds", paramLabel = "S", description = "The measured part of a turn.")
    double seconds = 4;

    @Option(names = "--chart", paramLabel = "FILE", description = "Also draw the ratios, as SVG.")
    @Nullable
    Path chartFile;

    private final Map<Work, Results> results = new HashMap<>();

    @Override
    List<String> rows() {
        return allRows().map(Row::name).toList();
    }

    @Override
    void run(Arena arena) throws IOException {
        options.setForAll(NiFiHome.CHECKPOINT_INTERVAL, CHECKPOINT_INTERVAL.toSeconds() + " sec");
        for (Work work : WORKS) {
            List<Contender> contenders = allRows()
                    .filter(row -> row.work().equals(work) && options.wants(row.name()))
                    .flatMap(row -> row.contenders().stream())
                    .toList();
            if (!contenders.isEmpty()) {
                measure(arena, work, contenders);
            }
        }
        reportMatches();
        reportModes();
    }

    private void measure(Arena arena, Work work, List<Contender> contenders) {
        if (results.isEmpty()) {
            arena.warmUpUnsynced(
                    work.toString(), contenders, new Throughput(work, Duration.ZERO, seconds(3 * seconds)));
        }
        Throughput trial = new Throughput(work, CHECKPOINT_INTERVAL, seconds(seconds));
        arena.warmUp(work.toString(), contenders, trial);
        results.put(work, arena.compare(work.toString(), contenders, rounds, arena.forked(trial)));
    }

    private void reportMatches() throws IOException {
        Table table = new Table(
                List.of("Our mode", "Against stock", "Work"),
                List.of("Ours", "Stock", "Ratio", "Stock, 8 MB claims", "Ratio"));
        Chart chart = new Chart();
        for (Match match : wanted(MATCHES)) {
            Series ours = rate(match, match.ours());
            Series stock = rate(match, match.stock());
            Series tuned = rate(match, match.stock().tuned());
            table.add(
                    match.ours().title(),
                    match.stock().title(),
                    match.work().toString(),
                    ours.median(""),
                    stock.median(""),
                    ours.over(stock).spread("x"),
                    tuned.median(""),
                    ours.over(tuned).spread("x"));
            chart.add(
                    match.ours().title() + " against " + match.stock().title(),
                    match.work().toString(),
                    match.stock() == match.stock().tuned() ? new Series(List.of()) : ours.over(stock),
                    ours.over(tuned));
        }
        table.print("FlowFiles a second. Each is ingested, rewritten, then read and dropped, in three commits, and"
                + " every byte read is checked. A turn is " + Figures.of(seconds) + " s in a warm JVM, after "
                + CHECKPOINT_INTERVAL.toSeconds() + " s of lead-in." + method(rounds));
        if (chartFile != null) {
            Files.writeString(chartFile, chart.svg());
        }
    }

    private void reportModes() {
        Table table =
                new Table(List.of("Work"), List.of("periodic", "ingest", "Of periodic", "every-commit", "Of periodic"));
        for (Modes row : wanted(MODES)) {
            Series periodic = rate(row, PERIODIC);
            table.add(
                    row.work().toString(),
                    periodic.median(""),
                    rate(row, INGEST).median(""),
                    rate(row, INGEST).over(periodic).spread("x"),
                    rate(row, EVERY_COMMIT).median(""),
                    rate(row, EVERY_COMMIT).over(periodic).spread("x"));
        }
        table.print("What each durability mode costs, in FlowFiles a second.");
    }

    private Series rate(Row row, Contender contender) {
        return results.getOrDefault(row.work(), new Results()).of(contender, Throughput.RATE);
    }

    private <R extends Row> List<R> wanted(List<R> rows) {
        return rows.stream().filter(row -> options.wants(row.name())).toList();
    }

    private static Stream<Row> allRows() {
        return Stream.concat(MATCHES.stream(), MODES.stream());
    }
}
