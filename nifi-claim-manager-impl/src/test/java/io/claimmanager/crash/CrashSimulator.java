package io.claimmanager.crash;

import io.claimmanager.testkit.Logs;
import java.io.IOException;
import java.time.Duration;

/**
 * Runs {@link Simulation}s from consecutive seeds until enough power cuts have been survived.
 *
 * <p>{@code -Dcrash.cuts} sets how many, and {@code -Dcrash.firstSeed} where the seeds begin. {@code -Dcrash.seed} runs
 * that one seed again and again instead: a seed fixes the simulator's choices, but not the order of threads or the
 * names that NiFi and the repositories draw at random.
 */
final class CrashSimulator {

    private static final long CUTS_BETWEEN_REPORTS = 5000;

    private CrashSimulator() {}

    public static void main(String[] arguments) throws IOException {
        run();
    }

    static Tally run() throws IOException {
        long cuts = Long.getLong("crash.cuts", 1000);
        long first = Long.getLong("crash.firstSeed", 1);
        Long only = Long.getLong("crash.seed");
        long start = System.nanoTime();
        long reportAt = Math.min(cuts, CUTS_BETWEEN_REPORTS);
        Tally tally = new Tally();
        try (Logs _ = Logs.silence()) {
            for (long seed = first; tally.of(Tally.POWER_CUTS) < cuts; seed++) {
                run(Scenario.of(only == null ? seed : only), tally);
                if (tally.of(Tally.POWER_CUTS) >= reportAt) {
                    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
                    String seeds = only == null ? "Seeds %d to %d".formatted(first, seed) : "Seed " + only;
                    System.out.printf("%s passed in %d s: %s%n", seeds, seconds, tally);
                    reportAt = Math.min(cuts, reportAt + CUTS_BETWEEN_REPORTS);
                }
            }
        }
        return tally;
    }

    private static void run(Scenario scenario, Tally tally) throws IOException {
        try {
            Simulation.run(scenario, tally, disk -> {});
        } catch (AssertionError e) {
            throw new AssertionError(
                    "Failed after %d cuts. Repeat with -Dcrash.seed=%d . %s%n%s"
                            .formatted(tally.of(Tally.POWER_CUTS), scenario.seed(), scenario, e.getMessage()),
                    e);
        }
    }
}
