package io.claimmanager.content;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.layout.Container;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/**
 * One descriptor for each segment that is being read, shared by its readers and kept a little for the next. A reader
 * goes on undisturbed when its segment is archived or deleted, and no hole is punched under one.
 *
 * <p>That is a lease. NiFi's load balancing abandons its streams when a peer fails, so a descriptor that nobody has
 * read through for ten seconds is closed, and a reader that was only slow must open its content again.
 */
public final class ReadHandles implements Closeable {

    /** How often {@link #step()} should run. */
    public static final Duration INTERVAL = Duration.ofMillis(500);

    private static final int LEASE_STEPS = 20;
    private static final int MOST_IDLE = 256;

    private final Map<ResourceClaim, Handle> handles = new ConcurrentHashMap<>();
    private final Set<Handle> retiredInUse = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public boolean isBeingRead(ResourceClaim segment) {
        Handle handle = handles.get(segment);
        return handle != null && handle.isInUse();
    }

    /** Closes the descriptor of a deleted file as soon as its readers have finished, so that the space comes back. */
    public void forget(ResourceClaim segment) throws IOException {
        Handle handle = handles.get(segment);
        if (handle != null) {
            handle.retire();
        }
    }

    /** A background step: closes descriptors that nobody has used since the last one, and ends leases. */
    public int step() throws IOException {
        for (Handle handle : retiredInUse) {
            handle.age();
        }
        for (Handle handle : handles.values()) {
            handle.age();
        }
        return 0;
    }

    public void forgetAll() throws IOException {
        for (Handle handle : handles.values()) {
            handle.retire();
        }
    }

    @Override
    public void close() throws IOException {
        closed = true;
        forgetAll();
        for (Handle handle : retiredInUse) {
            handle.revoke();
        }
    }

    /** Returns a handle that must be released, and that opens its file when asked for it. */
    Handle acquire(ResourceClaim segment) throws IOException {
        while (!closed) {
            Handle handle = handles.get(segment);
            if (handle == null) {
                if (handles.size() >= MOST_IDLE) {
                    closeIdle();
                }
                handle = handles.computeIfAbsent(segment, Handle::new);
            }
            if (handle.use()) {
                return handle;
            }
        }
        throw new IOException("The content repository has shut down");
    }

    private void closeIdle() throws IOException {
        for (Handle handle : handles.values()) {
            handle.retireIfIdle();
        }
    }

    /** In the map until it is retired. The monitor guards the count and the file. */
    final class Handle {
        private final ResourceClaim segment;

        @GuardedBy("this")
        private @Nullable DiskFile file;

        @GuardedBy("this")
        private int users;

        @GuardedBy("this")
        private int idleSteps;

        @GuardedBy("this")
        private boolean retired;

        Handle(ResourceClaim segment) {
            this.segment = segment;
        }

        /** Returns null if the segment is neither active nor archived. */
        synchronized @Nullable DiskFile file(Container container) throws IOException {
            if (file == null) {
                file = open(container);
            }
            return file;
        }

        synchronized void release() throws IOException {
            users = Math.max(0, users - 1); // the end of the lease has released them all
            if (retired) {
                retire();
            }
        }

        /** Renews the lease, or returns false if it has ended. */
        synchronized boolean renew() {
            idleSteps = 0;
            return users > 0;
        }

        private @Nullable DiskFile open(Container container) throws IOException {
            Path active = container.active(segment);
            for (Path path : List.of(active, container.archived(segment), active)) { // it can move either way
                try {
                    return container.disk().open(path, Disk.Access.READ);
                } catch (NoSuchFileException elsewhere) {
                    // try the next place
                }
            }
            if (container.disk().status(container.idFile()) == null) {
                throw new IOException(container.root() + " has lost " + container.idFile() + ". Is it still mounted?");
            }
            return null;
        }

        private synchronized boolean use() {
            users += retired ? 0 : 1;
            idleSteps = 0;
            return !retired;
        }

        private synchronized boolean isInUse() {
            return users > 0;
        }

        private synchronized void age() throws IOException {
            idleSteps++;
            if (idleSteps > (users == 0 ? 1 : LEASE_STEPS)) {
                revoke();
            }
        }

        private synchronized void retireIfIdle() throws IOException {
            if (users == 0) {
                retire();
            }
        }

        private synchronized void revoke() throws IOException {
            users = 0;
            retire();
        }

        private synchronized void retire() throws IOException {
            retired = true;
            handles.remove(segment, this);
            if (users > 0) {
                retiredInUse.add(this);
                return;
            }
            retiredInUse.remove(this);
            DiskFile open = file;
            if (open != null) {
                file = null;
                open.close();
            }
        }
    }
}
