package io.claimmanager.layout;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.nifi.util.NiFiProperties;

/** Keeps a second process out of a node's directories. The locks end with the process. */
public final class DirectoryLocks implements Closeable {

    public static final String FILE_NAME = "claim-manager.lock";

    private final List<Closeable> locks = new ArrayList<>();

    private DirectoryLocks() {}

    /** Locks every repository directory, making those that are missing. */
    public static DirectoryLocks acquire(Settings settings, Disk disk) throws IOException {
        DirectoryLocks held = new DirectoryLocks();
        try {
            held.lock(disk, NiFiProperties.FLOWFILE_REPOSITORY_DIRECTORY, settings.flowFileDirectory());
            for (Map.Entry<String, Path> container : settings.containers().entrySet()) {
                held.lock(disk, NiFiProperties.REPOSITORY_CONTENT_PREFIX + container.getKey(), container.getValue());
            }
            return held;
        } catch (IOException | RuntimeException e) {
            held.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        while (!locks.isEmpty()) {
            locks.removeLast().close();
        }
    }

    private void lock(Disk disk, String property, Path directory) throws IOException {
        Closeable lock;
        try {
            if (disk.status(directory) == null) {
                disk.createDurableDirectory(directory);
            }
            lock = disk.tryLock(directory.resolve(FILE_NAME));
        } catch (IOException e) {
            throw new IOException(
                    "Cannot use %s (%s): %s. Make it a directory that NiFi's user can write to."
                            .formatted(directory, property, e),
                    e);
        }
        if (lock == null) {
            throw new IOException(("Another process is using %s (%s). Stop that NiFi or claim-manager command first,"
                            + " or give this node directories of its own.")
                    .formatted(directory, property));
        }
        locks.add(lock);
    }
}
