package io.claimmanager.benchmarks.driver;

import io.claimmanager.harness.Unchecked;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Threads that each repeat a step until closed. A failed step is uncaught, which ends the contender's JVM. */
public final class Load implements AutoCloseable {

    private final List<Thread> threads = new ArrayList<>();
    private final LongAdder steps = new LongAdder();
    private volatile boolean closed;

    public void start(Unchecked.Action step) {
        threads.add(Thread.ofPlatform().name("driver-" + threads.size()).start(() -> {
            while (!closed) {
                Unchecked.run(step);
                steps.increment();
            }
        }));
    }

    public long steps() {
        return steps.sum();
    }

    /** Returns once each thread has finished its step. */
    @Override
    public void close() {
        closed = true;
        threads.forEach(thread -> Unchecked.run(thread::join));
    }
}
