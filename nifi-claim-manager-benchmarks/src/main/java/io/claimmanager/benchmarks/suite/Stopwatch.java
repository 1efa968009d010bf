package io.claimmanager.benchmarks.suite;

import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.harness.Unchecked;
import io.claimmanager.harness.Unchecked.Action;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Times operations that are too short to time once. Readings are mean milliseconds, by the operation's name. */
final class Stopwatch {

    private record Total(double seconds, int times) {
        Total plus(Total other) {
            return new Total(seconds + other.seconds, times + other.times);
        }
    }

    private final Map<String, Total> totals = new HashMap<>();
    private final Duration budget;
    private boolean warm;

    Stopwatch(Duration budget) {
        this.budget = budget;
    }

    static double secondsFor(Action action) {
        long start = System.nanoTime();
        Unchecked.run(action);
        return (System.nanoTime() - start) / 1e9;
    }

    /** Repeats a step, which calls {@link #time}: for half the budget to warm up, and then for all of it. */
    void repeat(Action step) {
        Machine.flushDisks();
        warm = false;
        repeat(step, budget.dividedBy(2));
        warm = true;
        repeat(step, budget);
    }

    /** Repeats a step that is timed as a whole. */
    void repeat(String operation, Action step) {
        repeat(() -> time(operation, () -> {
            step.run();
            return true;
        }));
    }

    <T> T time(String operation, Unchecked.Call<T> call) {
        long start = System.nanoTime();
        T result = Unchecked.get(call);
        if (warm) {
            totals.merge(operation, new Total((System.nanoTime() - start) / 1e9, 1), Total::plus);
        }
        return result;
    }

    Map<String, Double> millis() {
        Map<String, Double> means = new HashMap<>();
        totals.forEach((operation, total) -> means.put(operation, total.seconds() * 1000 / total.times()));
        return means;
    }

    private static void repeat(Action step, Duration time) {
        long end = System.nanoTime() + time.toNanos();
        do {
            Unchecked.run(step);
        } while (System.nanoTime() - end < 0);
    }
}
