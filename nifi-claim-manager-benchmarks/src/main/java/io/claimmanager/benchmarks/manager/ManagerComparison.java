package io.claimmanager.benchmarks.manager;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times both forms of our manager and NiFi's in turn, each in a JVM of its own, and prints a Markdown table. Its one
 * optional argument is the number of rounds. A round takes about 40 seconds.
 */
public final class ManagerComparison {

    private static final int DEFAULT_ROUNDS = 3;

    private static final List<Row> ROWS = List.of(
            new Row("Count, one claim", "hotClaim"),
            new Row("Count, one claim, 2 threads", "hotClaimTwoThreads"),
            new Row("Count, 10,000 claims", "manyClaims"),
            new Row("Claim again, all of 500 queued", "claimAgain", 500, 500),
            new Row("Claim again, 500 of 50,000 queued", "claimAgain", 50_000, 500),
            new Row("Claim again, all of 50,000 queued", "claimAgain", 50_000, 50_000),
            new Row("isDestructable, all of 500 queued", "isDestructable", 500, 500),
            new Row("isDestructable, 500 of 50,000 queued", "isDestructable", 50_000, 500));

    private record Row(String title, String method, int queued, int touched) {
        Row(String title, String method) {
            this(title, method, 0, 0);
        }
    }

    private ManagerComparison() {}

    public static void main(String[] args) throws RunnerException {
        if (args.length > 1 || (args.length == 1 && !args[0].matches("[1-9][0-9]{0,2}"))) {
            System.err.println("Give the number of rounds, from 1 to 999, or nothing for " + DEFAULT_ROUNDS + ".");
            System.exit(2);
        }
        int rounds = args.length == 0 ? DEFAULT_ROUNDS : Integer.parseInt(args[0]);
        System.out.printf("Medians of %d rounds. A ratio is NiFi's time over ours, with its range.%n%n", rounds);
        System.out.println("| Work | NiFi's | Standalone | Ratio | On NiFi's ledger | Ratio |");
        System.out.println("|---|--:|--:|--:|--:|--:|");
        for (Row row : ROWS) {
            System.out.println(compare(row, rounds));
        }
    }

    private static String compare(Row row, int rounds) throws RunnerException {
        Contender[] contenders = Contender.values();
        Map<Contender, double[]> nanos = new EnumMap<>(Contender.class);
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < contenders.length; turn++) {
                Contender contender = contenders[(round + turn) % contenders.length];
                nanos.computeIfAbsent(contender, first -> new double[rounds])[round] = time(row, contender);
            }
        }
        double[] stock = nanos.getOrDefault(Contender.STOCK, new double[0]);
        StringBuilder line = new StringBuilder("| " + row.title() + " |");
        nanos.forEach((contender, times) -> {
            line.append(String.format(Locale.ROOT, " %,.0f ns |", median(times)));
            if (contender != Contender.STOCK) {
                line.append(ratios(stock, times));
            }
        });
        return line.toString();
    }

    private static String ratios(double[] stock, double[] ours) {
        double[] ratios = IntStream.range(0, ours.length)
                .mapToDouble(round -> stock[round] / ours[round])
                .sorted()
                .toArray();
        return String.format(
                Locale.ROOT, " %,.2fx (%,.2f to %,.2f) |", median(ratios), ratios[0], ratios[ratios.length - 1]);
    }

    private static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static double time(Row row, Contender contender) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(ManagerComparison.class.getPackageName() + "\\.\\w+\\." + row.method() + "$")
                .param("contender", contender.name())
                .param("queued", String.valueOf(row.queued()))
                .param("touched", String.valueOf(row.touched()))
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .jvmArgs("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch")
                // From JDK 24 on, each fork would warn that JMH uses Unsafe.
                .jvmArgsAppend("--sun-misc-unsafe-memory-access=allow")
                .warmupIterations(3)
                .warmupTime(TimeValue.milliseconds(200))
                .measurementIterations(2)
                .measurementTime(TimeValue.milliseconds(200))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        return new Runner(options).runSingle().getPrimaryResult().getScore();
    }
}
