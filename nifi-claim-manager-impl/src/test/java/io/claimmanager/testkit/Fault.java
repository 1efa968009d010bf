package io.claimmanager.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Something that happens at one kind of disk call, from {@link HostileDisk#on}. It is in force from the call that says
 * what happens until it is closed:
 *
 * <pre>{@code
 * Fault fault = disk.on(Operation.SYNC).under(node.contentDirectory()).times(1).fail();
 * }</pre>
 */
public final class Fault implements AutoCloseable {

    /** Runs before the call, on its thread and outside the disk's lock. An exception fails the call. */
    @FunctionalInterface
    public interface Action {
        void run(Path path) throws IOException;
    }

    private final Operation operation;
    private final AtomicLong matches = new AtomicLong();
    private Predicate<Path> paths = path -> true;
    private long spared;
    private long times = Long.MAX_VALUE;
    private boolean ignores;
    private volatile Action action;

    Fault(Operation operation) {
        this.operation = operation;
    }

    /** Narrows it to a file, or to a directory and all in it. */
    public Fault under(Path path) {
        return where(candidate -> candidate.startsWith(path));
    }

    public Fault where(Predicate<Path> test) {
        paths = paths.and(test);
        return this;
    }

    /** Spares the first calls. */
    public Fault after(long calls) {
        spared = calls;
        return this;
    }

    public Fault times(long calls) {
        times = calls;
        return this;
    }

    /**
     * Fails the call with an I/O error. A file's failed sync drops its dirty pages as Linux does: they still read back
     * and the next sync succeeds, but unless they are written again a power cut loses them.
     */
    public Fault fail() {
        return run(path -> {
            throw new IOException("Input/output error");
        });
    }

    /** Makes a sync report success and do nothing, or a hole punch report that the file system has no holes. */
    public Fault ignore() {
        ignores = true;
        return watch();
    }

    public Fault delay(Duration time) {
        return run(path -> {
            long end = System.nanoTime() + time.toNanos();
            for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
                LockSupport.parkNanos(left);
            }
        });
    }

    /** Only counts. */
    public Fault watch() {
        return run(path -> {});
    }

    public Fault run(Action what) {
        action = what;
        return this;
    }

    /** Returns how many calls it has struck. */
    public long hits() {
        return Math.clamp(matches.get() - spared, 0, times);
    }

    @Override
    public void close() {
        action = null;
    }

    /** Returns whether the call is to be ignored. */
    boolean strike(Operation called, Path path) throws IOException {
        Action current = action;
        if (current == null || called != operation || !paths.test(path)) {
            return false;
        }
        long index = matches.getAndIncrement() - spared;
        if (index < 0 || index >= times) {
            return false;
        }
        current.run(path);
        return ignores;
    }
}
