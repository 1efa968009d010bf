package io.claimmanager.benchmarks.suite;

import static io.claimmanager.benchmarks.run.Contender.INGEST;
import static io.claimmanager.benchmarks.run.Contender.SHIPPED;
import static io.claimmanager.benchmarks.run.Contender.SHIPPED_8MB;
import static io.claimmanager.benchmarks.run.Contender.SYNC;
import static io.claimmanager.benchmarks.run.Contender.SYNC_8MB;

import io.claimmanager.benchmarks.report.Series;
import io.claimmanager.benchmarks.report.Table;
import io.claimmanager.benchmarks.run.Contender;
import io.claimmanager.benchmarks.run.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A table of our default mode against the four stock setups. Each of their cells has a figure and then a ratio. */
final class Versus {

    /** Which way a figure improves. */
    enum Better {
        MORE,
        LESS
    }

    private static final List<Contender> STOCK = List.of(SYNC, SHIPPED, SYNC_8MB, SHIPPED_8MB);

    /** In the order of their turns, with ours next to the two baselines. */
    static final List<Contender> CONTENDERS = List.of(SYNC_8MB, SYNC, INGEST, SHIPPED, SHIPPED_8MB);

    private final Table table = new Table(
            List.of("Work"),
            Stream.concat(Stream.of("Ours"), STOCK.stream().map(Contender::fullTitle))
                    .toList());
    private final Better better;
    private final String unit;

    Versus(Better better, String unit) {
        this.better = better;
        this.unit = unit;
    }

    void add(String work, Results results, String reading) {
        Series ours = results.of(INGEST, reading);
        List<String> cells = new ArrayList<>(List.of(work, ours.median(unit)));
        for (Contender contender : STOCK) {
            Series stock = results.of(contender, reading);
            Series ratio = better == Better.MORE ? ours.over(stock) : stock.over(ours);
            cells.add(stock.median(unit) + (ratio.isEmpty() ? "" : "; " + ratio.spread("x")));
        }
        table.add(cells.toArray(String[]::new));
    }

    void print(String caption) {
        table.print(caption + " Ours is in `ingest` mode. A ratio above 1x means that ours is faster.");
    }
}
