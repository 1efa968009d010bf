package io.claimmanager.crash;

import io.claimmanager.testkit.Logs;
import java.io.IOException;
import java.time.Duration;

/**
 * Runs {@link Simulation}s from consecutive seeds until enough power cuts have been survived.
 *
 * <p>{@code -Dcrash.cuts} sets how many, and {@code -Dcrash.seed} the first seed. To repeat a failure, give its seed
 * and one cut. A machine with one thread repeats exactly; one with several repeats its choices but not its schedule.
 */
final class CrashSimulator {

    private static final long CUTS_BETWEEN_REPORTS = 5000;

    private CrashSimulator() {}

    public static void main(String[] arguments) throws IOException {
        run();
    }

    static Tally run() throws IOException {
        long cuts = Long.getLong("crash.cuts", 1000);
        long first = Long.getLong("crash.seed", 1);
        long start = System.nanoTime();
        long reportAt = Math.min(cuts, CUTS_BETWEEN_REPORTS);
        Tally tally = new Tally();
        try (Logs quiet = Logs.silence()) {
            for (long seed = first; tally.of(Tally.POWER_CUTS) < cuts; seed++) {
                run(Scenario.of(seed), tally);
                if (tally.of(Tally.POWER_CUTS) >= reportAt) {
                    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
                    System.out.printf("Seeds %d to %d passed in %d s: %s%n", first, seed, seconds, tally);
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
                    "Repeat with -Dcrash.seed=%d -Dcrash.cuts=1. %s%n%s"
                            .formatted(scenario.seed(), scenario, e.getMessage()),
                    e);
        }
    }
}
