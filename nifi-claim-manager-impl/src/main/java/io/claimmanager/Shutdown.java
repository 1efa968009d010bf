package io.claimmanager;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Closes things once, last first, and all of them whatever fails. */
final class Shutdown implements Closeable {

    private final Deque<Closeable> steps = new ArrayDeque<>();

    synchronized void add(Closeable step) {
        steps.push(step);
    }

    <T extends Closeable> T own(T resource) {
        add(resource);
        return resource;
    }

    @Override
    public synchronized void close() throws IOException {
        Closeable step = steps.poll();
        if (step != null) {
            try (Closeable rest = this) {
                step.close();
            }
        }
    }
}
