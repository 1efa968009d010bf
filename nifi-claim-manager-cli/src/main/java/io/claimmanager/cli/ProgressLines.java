package io.claimmanager.cli;

import io.claimmanager.offline.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Prints a plain line every few seconds, so that short work is silent and a log stays readable. */
final class ProgressLines implements Progress, AutoCloseable {
    private record State(String activity, long done, long total) {}

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());
    private volatile State state = new State("Starting", 0, 0);

    ProgressLines(PrintWriter err) {
        this(err, Duration.ofSeconds(3));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // closing the timer cancels it
    ProgressLines(PrintWriter err, Duration interval) {
        timer.scheduleWithFixedDelay(() -> print(err), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void update(String activity, long done, long total) {
        state = new State(activity, done, total);
    }

    @Override
    public void close() {
        timer.close();
    }

    private void print(PrintWriter err) {
        State now = state;
        err.println(Text.printable(now.activity)
                + (now.total == 0 ? "..." : ": " + Text.number(now.done) + " of " + Text.number(now.total)));
        err.flush();
    }
}
