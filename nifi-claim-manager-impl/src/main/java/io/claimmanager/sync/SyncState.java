package io.claimmanager.sync;

import io.claimmanager.status.Alerts;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * How far the journal is safe, and whether a sync has ever failed.
 *
 * <p>A transaction is <em>durable</em> once it, all before it and their content are synced: recovery will keep it. It
 * is <em>settled</em> once the journal durably says so: recovery will not even look at its content, which may
 * therefore be destroyed.
 *
 * <p>A failed sync is final. The kernel may have dropped the pages and will report success the next time.
 */
public final class SyncState {

    /** A call that syncs something. */
    @FunctionalInterface
    public interface Sync {
        void run() throws IOException;
    }

    private final Alerts alerts;
    private final AtomicReference<@Nullable IOException> failure = new AtomicReference<>();
    private volatile long durable = -1;
    private volatile long settled = -1;

    public SyncState(Alerts alerts) {
        this.alerts = alerts;
    }

    public long durable() {
        return durable;
    }

    public long settled() {
        return settled;
    }

    /** Called by one thread at a time. */
    public void advance(long durable, long settled) {
        this.settled = settled;
        this.durable = durable;
    }

    /** Runs a sync, and stops the node if it fails. Failing to open the file is no failed sync, and is only thrown. */
    void sync(Path what, Sync sync) throws IOException {
        requireSound();
        try {
            sync.run();
        } catch (FileSystemException couldNotOpen) {
            throw couldNotOpen;
        } catch (IOException e) {
            throw fail("Syncing " + what, e);
        }
    }

    /** Stops the node, and returns the exception to throw. */
    public IOException fail(String action, Throwable cause) {
        IOException failed = new IOException(
                action + " failed (" + cause + "). Until NiFi restarts, no commit is accepted and no content is"
                        + " destroyed. Check the disk and the kernel's log, then restart NiFi.",
                cause);
        if (failure.compareAndSet(null, failed)) {
            alerts.error("sync", String.valueOf(failed.getMessage()));
        }
        return failed;
    }

    public void requireSound() throws IOException {
        IOException first = failure.get();
        if (first != null) {
            throw new IOException(first.getMessage(), first.getCause());
        }
    }

    public boolean hasFailed() {
        return failure.get() != null;
    }

    public Optional<String> failure() {
        return Optional.ofNullable(failure.get()).map(IOException::getMessage);
    }
}
