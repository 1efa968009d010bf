package io.claimmanager.benchmarks.suite;

import static io.claimmanager.benchmarks.run.Contender.INGEST;
import static io.claimmanager.benchmarks.run.Contender.SHIPPED;
import static io.claimmanager.benchmarks.run.Contender.SHIPPED_8MB;

import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.benchmarks.report.Series;
import io.claimmanager.benchmarks.report.Table;
import io.claimmanager.benchmarks.run.Arena;
import io.claimmanager.benchmarks.run.Contender;
import io.claimmanager.benchmarks.run.Results;
import io.claimmanager.benchmarks.run.Trial;
import io.claimmanager.benchmarks.suite.QueueFeatures.Heap;
import io.claimmanager.benchmarks.suite.QueueFeatures.Replay;
import io.claimmanager.benchmarks.suite.QueueFeatures.Restart;
import io.claimmanager.benchmarks.suite.QueueFeatures.Swap;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Everything beside the main path, on a small and a large input of sizes that no other suite uses. */
@Command(name = "features", description = "Import, export, clone, seek, swap, replay, restart and heap (3 minutes).")
public final class FeaturesSuite extends Suite {

    private static final int SMALL = 3 << 10;
    private static final int LARGE = 23 << 20;
    private static final int WEIGHED = 200_000;
    private static final String HEAP = "heap";

    private record Row(String name, String input, Trial trial) {}

    private record Feature(List<String> operations, Trial warmUp, List<Row> rows) {}

    @Option(names = "--rounds", paramLabel = "N", description = "Turns for each contender.")
    int rounds = 3;

    @Option(names = "--seconds", paramLabel = "S", description = "For how long an operation is repeated in a turn.")
    double seconds = 0.1;

    @Override
    List<String> rows() {
        return Stream.concat(
                        features().stream()
                                .flatMap(feature -> feature.rows().stream())
                                .map(Row::name),
                        Stream.of(HEAP))
                .toList();
    }

    @Override
    void run(Arena arena) {
        Versus table = new Versus(Versus.Better.LESS, "");
        for (Feature feature : features()) {
            List<Row> wanted = feature.rows().stream()
                    .filter(row -> options.wants(row.name()))
                    .toList();
            if (!wanted.isEmpty()) {
                Row first = wanted.getFirst();
                arena.warmUpUnsynced(first.name(), Versus.CONTENDERS, feature.warmUp());
                arena.warmUp(first.name(), Versus.CONTENDERS, first.trial());
            }
            for (Row row : wanted) {
                Results results = arena.compare(row.name(), Versus.CONTENDERS, rounds, arena.forked(row.trial()));
                feature.operations().forEach(name -> table.add(name + ", " + row.input(), results, name));
            }
        }
        table.print("Milliseconds for one operation on one thread, with the files in the page cache." + method(rounds));
        if (options.wants(HEAP)) {
            reportHeap(arena);
        }
    }

    private List<Feature> features() {
        Duration budget = seconds(seconds);
        Duration warming = budget.multipliedBy(8);
        return List.of(
                new Feature(
                        ContentFeatures.OPERATIONS,
                        new ContentFeatures(SMALL, warming),
                        List.of(
                                new Row("content-small", Figures.size(SMALL), new ContentFeatures(SMALL, budget)),
                                new Row("content-large", Figures.size(LARGE), new ContentFeatures(LARGE, budget)))),
                new Feature(
                        Swap.OPERATIONS,
                        new Swap(1000, warming),
                        List.of(
                                new Row("swap-small", "100 FlowFiles", new Swap(100, budget)),
                                new Row("swap-large", "10,000 FlowFiles", new Swap(10_000, budget)))),
                new Feature(
                        Replay.OPERATIONS,
                        new Replay(5000, SMALL),
                        List.of(
                                new Row("replay-small", Figures.size(SMALL), new Replay(300, SMALL)),
                                new Row("replay-large", Figures.size(LARGE), new Replay(4, LARGE)))),
                new Feature(
                        Restart.OPERATIONS,
                        new Restart(10_000, warming),
                        List.of(
                                new Row("restart-small", "100 FlowFiles", new Restart(100, budget)),
                                new Row("restart-large", "30,000 FlowFiles", new Restart(30_000, budget)))));
    }

    private void reportHeap(Arena arena) {
        List<Contender> contenders = List.of(INGEST, SHIPPED, SHIPPED_8MB);
        Results results = arena.compare(HEAP, contenders, 1, arena.alone(new Heap(WEIGHED)));
        Table table = new Table(
                List.of("Heap"), List.of("Ours", "Stock", "Ours beyond it", "Stock, 8 MB claims", "Ours beyond it"));
        for (String reading : List.of(QueueFeatures.HEAP_INGESTED, QueueFeatures.HEAP_RECOVERED)) {
            Series ours = results.of(INGEST, reading);
            table.add(
                    reading,
                    ours.median(""),
                    results.of(SHIPPED, reading).median(""),
                    ours.minus(results.of(SHIPPED, reading)).median(""),
                    results.of(SHIPPED_8MB, reading).median(""),
                    ours.minus(results.of(SHIPPED_8MB, reading)).median(""));
        }
        table.print("Live heap for each of " + Figures.of(WEIGHED) + " FlowFiles in memory, with five attributes.");
    }
}
