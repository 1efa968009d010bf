package io.claimmanager.testkit;

import io.claimmanager.task.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/**
 * Keeps background steps until a test runs them, on the test's thread. A step's exception reaches the test. No step
 * runs on two threads at once.
 */
public final class ManualScheduler implements Scheduler {

    private static final int MOST_ROUNDS = 100_000;

    private final List<Entry> entries = new CopyOnWriteArrayList<>();

    @Override
    public Task schedule(String name, Duration interval, Step step) {
        Entry entry = new Entry(name, interval, step);
        entries.add(entry);
        return entry;
    }

    @Override
    public Duration patience() {
        return Duration.ZERO;
    }

    /** Returns the names of the steps that have not been stopped. */
    public List<String> names() {
        return entries.stream().map(entry -> entry.name).toList();
    }

    /** Changes the order in which steps run, which is at first that in which they were scheduled. */
    public void shuffle(RandomGenerator random) {
        Map<Entry, Long> places = new HashMap<>();
        entries.sort(Comparator.comparing(entry -> places.computeIfAbsent(entry, first -> random.nextLong())));
    }

    /** Runs once each step whose name contains the text, due or not, and returns how much they did. */
    public int run(String namePart) throws IOException {
        return runOnce(entry -> entry.name.contains(namePart));
    }

    /** Runs every step, due or not, until none has anything to do. */
    public void runUntilIdle() throws IOException {
        entries.forEach(Entry::nudge);
        runNudged();
    }

    /** Runs what threads would have run by now: steps that were nudged or did something, until there are none. */
    public void runNudged() throws IOException {
        for (int round = 0; entries.stream().anyMatch(entry -> entry.due); round++) {
            if (round == MOST_ROUNDS) {
                throw new AssertionError("These steps never come to rest: "
                        + entries.stream()
                                .filter(entry -> entry.due)
                                .map(entry -> entry.name)
                                .toList());
            }
            runOnce(entry -> entry.due);
        }
    }

    /** Lets time pass for the steps, and runs those whose interval is over or that were nudged. */
    public void elapse(Duration time) throws IOException {
        entries.forEach(entry -> entry.elapse(time));
        runNudged();
    }

    private int runOnce(Predicate<Entry> chosen) throws IOException {
        int done = 0;
        for (Entry entry : entries) {
            done += chosen.test(entry) ? entry.run() : 0;
        }
        return done;
    }

    private final class Entry implements Task {
        private final String name;
        private final Duration interval;
        private final Step step;
        private volatile boolean due;
        private Duration waited = Duration.ZERO;
        private boolean stopped;

        Entry(String name, Duration interval, Step step) {
            this.name = name;
            this.interval = interval;
            this.step = step;
        }

        @Override
        public void nudge() {
            due = true;
        }

        @Override
        public synchronized void stop() {
            stopped = true;
            entries.remove(this);
        }

        synchronized void elapse(Duration time) {
            waited = waited.plus(time);
            if (waited.compareTo(interval) >= 0) {
                nudge();
            }
        }

        synchronized int run() throws IOException {
            due = false;
            waited = Duration.ZERO;
            int done = stopped ? 0 : step.run();
            if (done > 0) {
                nudge();
            }
            return done;
        }
    }
}
