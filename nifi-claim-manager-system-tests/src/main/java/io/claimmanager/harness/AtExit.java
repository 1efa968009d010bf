package io.claimmanager.harness;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** A clean-up that runs once: when it is closed, or else when the JVM exits (on Ctrl-C, say), the newest first. */
final class AtExit implements AutoCloseable {
    private static final Deque<AtExit> PENDING = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> PENDING.forEach(AtExit::close), "harness-clean-up"));
    }

    private final Runnable action;

    AtExit(Runnable action) {
        this.action = action;
        PENDING.push(this);
    }

    /** Stays listed while it runs, so that an exit meanwhile waits for it. */
    @Override
    public synchronized void close() {
        if (PENDING.contains(this)) {
            try {
                action.run();
            } finally {
                PENDING.remove(this);
            }
        }
    }
}
