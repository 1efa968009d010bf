package io.claimmanager.benchmarks.suite;

import static io.claimmanager.benchmarks.run.Contender.INGEST;
import static io.claimmanager.benchmarks.run.Contender.SHIPPED;
import static io.claimmanager.benchmarks.run.Contender.SYNC;

import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.benchmarks.report.Series;
import io.claimmanager.benchmarks.report.Table;
import io.claimmanager.benchmarks.run.Arena;
import io.claimmanager.benchmarks.run.Contender;
import io.claimmanager.benchmarks.run.Results;
import io.claimmanager.benchmarks.run.Trial;
import io.claimmanager.harness.NiFiHome;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Large FlowFiles: how near they come to the disk's own rate, and what they do to a small commit. */
@Command(name = "large", description = "Large FlowFiles against the disk, and small commits beside them (2 minutes).")
public final class LargeSuite extends Suite {

    /** A large FlowFile ends its file at any claim size, so stock with 8 MB claims would only repeat these. */
    private static final List<Contender> CONTENDERS = List.of(SYNC, INGEST, SHIPPED);

    @Option(names = "--rounds", paramLabel = "N", description = "Turns for each contender.")
    int rounds = 3;

    @Option(names = "--seconds", paramLabel = "S", description = "The length of a turn of the latency row.")
    double seconds = 4;

    @Option(names = "--count", paramLabel = "N", description = "FlowFiles in a turn of the rate row.")
    int count = 5;

    @Option(names = "--megabytes", paramLabel = "N", description = "The size of a large FlowFile.")
    int megabytes = 100;

    @Override
    List<String> rows() {
        return List.of("rate", "latency");
    }

    @Override
    void run(Arena arena) {
        options.setForAll(NiFiHome.CHECKPOINT_INTERVAL, "1 sec");
        if (options.wants("rate")) {
            reportRate(measure(arena, "rate", new LargeTrials.Rate(count, megabytes)));
        }
        if (options.wants("latency")) {
            reportLatency(measure(arena, "latency", new LargeTrials.Latency(megabytes, seconds(seconds))));
        }
    }

    private Results measure(Arena arena, String row, Trial trial) {
        arena.warmUp(row, CONTENDERS, trial);
        return arena.compare(row, CONTENDERS, rounds, arena.forked(trial));
    }

    private void reportRate(Results results) {
        Table table =
                new Table(List.of("Contender"), List.of("The disk", "Ingest", "Of the disk", "Rewrite", "Of the disk"));
        for (Contender contender : options.admitted(CONTENDERS)) {
            Series disk = results.of(contender, LargeTrials.DISK);
            Series ingested = results.of(contender, LargeTrials.INGESTED);
            Series rewritten = results.of(contender, LargeTrials.REWRITTEN);
            table.add(
                    contender.fullTitle(),
                    disk.median(""),
                    ingested.median(""),
                    ingested.over(disk).spread("x"),
                    rewritten.median(""),
                    rewritten.over(disk).spread("x"));
        }
        table.print("MB a second for " + count + " FlowFiles of " + megabytes + " MB on one thread. The disk's rate is"
                + " for as many plain files, each synced, just before or just after the ingest, whichever is faster."
                + " Free memory is touched before each file. Shipped stock waits for no sync, and our rewrite only"
                + " when it is 32 MB ahead of the disk." + method(rounds));
    }

    private void reportLatency(Results results) {
        Table table = new Table(List.of("Contender"), List.of("Median", "p99", "Longest"));
        for (Contender contender : options.admitted(CONTENDERS)) {
            table.add(
                    contender.fullTitle(),
                    results.of(contender, LargeTrials.MEDIAN).spread(" ms"),
                    results.of(contender, LargeTrials.P99).spread(" ms"),
                    results.of(contender, LargeTrials.LONGEST).spread(" ms"));
        }
        table.print("A 1 KB ingest commit, due every 10 ms for " + Figures.of(seconds) + " s, beside a thread that"
                + " ingests " + megabytes + " MB FlowFiles. A slow commit counts against those it delays."
                + method(rounds));
    }
}
