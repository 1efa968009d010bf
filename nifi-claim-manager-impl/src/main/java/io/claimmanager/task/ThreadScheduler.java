package io.claimmanager.task;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each step a daemon thread, which is stopped by a flag and never by an interrupt. */
public final class ThreadScheduler implements Scheduler {

    private static final Logger LOG = LoggerFactory.getLogger(ThreadScheduler.class);

    @Override
    public Task schedule(String name, Duration interval, Step step) {
        Runner runner = new Runner("Claim Manager " + name, interval, step);
        runner.thread.start();
        return runner;
    }

    @Override
    public Duration patience() {
        return Duration.ofSeconds(1);
    }

    private static final class Runner implements Task {
        private final AtomicBoolean nudged = new AtomicBoolean();
        private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        private final long intervalNanos;
        private final Step step;
        private final Thread thread;
        private volatile boolean stopped;
        private boolean failing;

        Runner(String name, Duration interval, Step step) {
            this.intervalNanos = interval.toNanos();
            this.step = step;
            this.thread = Thread.ofPlatform().name(name).daemon().unstarted(this::loop);
        }

        @Override
        public void nudge() {
            if (!nudged.get() && !nudged.getAndSet(true)) {
                LockSupport.unpark(thread);
            }
        }

        @Override
        public void stop() {
            stopped = true;
            LockSupport.unpark(thread);
            ended.join();
        }

        private void loop() {
            try {
                while (awaitTurn()) {
                    boolean busy = true;
                    while (busy && !stopped) {
                        nudged.set(false);
                        busy = runStep() > 0;
                    }
                }
            } finally {
                ended.complete(true);
            }
        }

        private boolean awaitTurn() {
            long deadline = System.nanoTime() + intervalNanos;
            for (long left = intervalNanos;
                    left > 0 && !nudged.get() && !stopped;
                    left = deadline - System.nanoTime()) {
                Thread.interrupted(); // a set flag would turn parking into spinning
                LockSupport.parkNanos(this, left);
            }
            return !stopped;
        }

        private int runStep() {
            try {
                int done = step.run();
                failing = false;
                return done;
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                if (!failing) {
                    LOG.warn("{} failed and will be tried again", thread.getName(), e);
                }
                failing = true;
                return 0;
            }
        }
    }
}
