package io.claimmanager.benchmarks.suite;

import static io.claimmanager.benchmarks.run.Contender.INGEST;
import static io.claimmanager.benchmarks.run.Contender.SHIPPED;

import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.benchmarks.report.Series;
import io.claimmanager.benchmarks.report.Table;
import io.claimmanager.benchmarks.run.Arena;
import io.claimmanager.benchmarks.run.Contender;
import io.claimmanager.benchmarks.run.Results;
import io.claimmanager.benchmarks.suite.ScaleTrials.Backlog;
import io.claimmanager.benchmarks.suite.ScaleTrials.FirstWrite;
import io.claimmanager.harness.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** How time and heap grow with the archive and with the queues. */
@Command(name = "scale", description = "A very large archive, and very long queues (5 minutes).")
public final class ScaleSuite extends Suite {

    private static final List<Contender> CONTENDERS = List.of(INGEST, SHIPPED);
    private static final String EMPTY = "empty archive: ";
    private static final int WARM_UP = 200_000;

    @Option(names = "--rounds", paramLabel = "N", description = "Turns for each contender in the archive row.")
    int rounds = 3;

    @Option(names = "--seconds", paramLabel = "S", description = "For how long a start-up is repeated in a turn.")
    double seconds = 0.5;

    @Option(names = "--archived", paramLabel = "N", description = "Files in the archive.")
    int archived = 1_000_000;

    @Option(
            names = "--queued",
            paramLabel = "N",
            split = ",",
            defaultValue = "1000000,10000000",
            description = "The lengths of queue. Stock runs the shortest only.")
    List<Integer> queued = new ArrayList<>();

    @Override
    List<String> rows() {
        return List.of("archive", "queued");
    }

    @Override
    void run(Arena arena) throws IOException {
        if (options.wants("archive")) {
            reportArchive(measureArchive(arena));
        }
        if (options.wants("queued")) {
            reportQueues(measureQueues(arena));
        }
    }

    private Results measureArchive(Arena arena) throws IOException {
        Path directory = Files.createDirectory(arena.scratch().resolve("archives"));
        FirstWrite empty = new FirstWrite(directory.resolve("empty").toString(), 0, seconds(seconds));
        FirstWrite full = new FirstWrite(directory.resolve("full").toString(), archived, seconds(seconds));
        System.err.println("Making " + Figures.of(archived) + " files");
        empty.prepare();
        full.prepare();
        arena.warmUp("archive", CONTENDERS, empty);
        Results results = arena.compare("archive", CONTENDERS, rounds, (contender, home) -> {
            Map<String, Double> readings = new HashMap<>();
            arena.forked(empty).take(contender, home).forEach((name, value) -> readings.put(EMPTY + name, value));
            readings.putAll(arena.forked(full).take(contender, home));
            return readings;
        });
        FileTree.delete(directory);
        return results;
    }

    private void reportArchive(Results results) {
        Table table = new Table(
                List.of("Contender"),
                List.of(
                        "Empty archive",
                        Figures.of(archived) + " files",
                        "Ratio",
                        "Indexed within",
                        "The index's heap"));
        for (Contender contender : options.admitted(CONTENDERS)) {
            Series empty = results.of(contender, EMPTY + ScaleTrials.FIRST_WRITE);
            Series full = results.of(contender, ScaleTrials.FIRST_WRITE);
            table.add(
                    contender.fullTitle(),
                    empty.median(" ms"),
                    full.median(" ms"),
                    full.over(empty).spread("x"),
                    results.of(contender, ScaleTrials.INDEXED).median(" s"),
                    results.of(contender, ScaleTrials.HEAP)
                            .minus(results.of(contender, EMPTY + ScaleTrials.HEAP))
                            .median(" MB"));
        }
        table.print("From the start of the repositories to the first commit, in a warm JVM with the directories in"
                + " the page cache. Stock has no index." + method(rounds));
    }

    private NavigableMap<Integer, Results> measureQueues(Arena arena) {
        List<Integer> lengths = queued.stream().sorted().distinct().toList();
        arena.warmUp("queued", CONTENDERS, new Backlog(Math.min(WARM_UP, lengths.getFirst())));
        NavigableMap<Integer, Results> results = new TreeMap<>();
        for (int length : lengths) {
            List<Contender> contenders = results.isEmpty() ? CONTENDERS : List.of(INGEST);
            results.put(length, arena.compare(length + " queued", contenders, 1, arena.forked(new Backlog(length))));
        }
        return results;
    }

    private void reportQueues(NavigableMap<Integer, Results> runs) {
        Table table = new Table(
                List.of("Contender"), List.of("Queued", "Fill", "Heap", "Start-up", "Heap after it", "Drain"));
        for (Contender contender : CONTENDERS) {
            runs.forEach((length, results) -> {
                if (!results.of(contender, ScaleTrials.FILL).isEmpty()) {
                    table.add(
                            contender.fullTitle(),
                            Figures.of(length),
                            results.of(contender, ScaleTrials.FILL).median(" s"),
                            results.of(contender, ScaleTrials.HEAP).median(" MB"),
                            results.of(contender, ScaleTrials.START).median(" s"),
                            results.of(contender, ScaleTrials.HEAP_RECOVERED).median(" MB"),
                            results.of(contender, ScaleTrials.DRAIN).median(" s"));
                }
            });
        }
        table.print("One queue of " + ScaleTrials.QUEUED_SIZE + " B FlowFiles, most of them swapped out, is filled by"
                + " one thread in commits of 1,000. After a restart it is drained, and every byte is checked. Each"
                + " line is one run." + heapForEach(runs));
    }

    /** The FlowFiles in memory are as many in both runs, so the difference belongs to those swapped out. */
    private static String heapForEach(NavigableMap<Integer, Results> runs) {
        Series growth = runs.lastEntry()
                .getValue()
                .of(INGEST, ScaleTrials.HEAP)
                .minus(runs.firstEntry().getValue().of(INGEST, ScaleTrials.HEAP));
        if (runs.size() < 2 || growth.isEmpty()) {
            return "";
        }
        return " Each further swapped-out FlowFile adds "
                + Figures.of(growth.median() * (1 << 20) / (runs.lastKey() - runs.firstKey())) + " bytes to our heap.";
    }
}
