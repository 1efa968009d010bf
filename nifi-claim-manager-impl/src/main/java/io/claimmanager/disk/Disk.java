package io.claimmanager.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one door to the file system. No call reacts to an interrupt.
 *
 * <p>Bytes survive a power cut only after {@link DiskFile#sync()}, and a name that was made, moved or removed only
 * after {@link #syncDirectory(Path)}. NiFi's own classes read snapshots, journals and swap files, and write swap
 * files, by path; what they write is synced through this door before anything relies on it.
 */
public interface Disk {

    /** The unit in which space is counted and given back. */
    int BLOCK = 4096;

    /** How a file is opened. */
    enum Access {
        /** An existing file, for reading and syncing. */
        READ,
        /** An existing file, for reading and writing. */
        WRITE,
        /** A file that must not exist yet, for reading and writing. */
        CREATE
    }

    /** What one {@code stat} says of a name. */
    record Status(long size, boolean directory) {}

    /** The size of a volume and the bytes on it that this process may still use. */
    record Volume(long capacity, long usable) {}

    /** Opens a file, or throws {@link NoSuchFileException} if it, or its directory, is absent. */
    DiskFile open(Path file, Access access) throws IOException;

    /** Returns null if there is no such name. Any other fault is an exception. */
    @Nullable
    Status status(Path path) throws IOException;

    /** Returns the names in a directory, or none if there is no such directory. */
    List<String> list(Path directory) throws IOException;

    /** Makes one directory in an existing one, and does nothing if it is there already. */
    void createDirectory(Path directory) throws IOException;

    /** Renames atomically, replacing any file at the target. */
    void move(Path from, Path to) throws IOException;

    /** Removes a file or an empty directory, and returns false if there was none. */
    boolean delete(Path path) throws IOException;

    void syncDirectory(Path directory) throws IOException;

    /** Gives back the blocks of a range, which then reads as zeros. Returns false if the file system cannot. */
    boolean punchHole(Path file, long offset, long length) throws IOException;

    /** Advises that a synced file will not be read soon, so that the system can use its memory for something else. */
    default void uncache(Path file) {}

    Volume volume(Path path) throws IOException;

    /** Takes an exclusive lock on a file, making it if need be. Returns null if someone else has the lock. */
    @Nullable
    Closeable tryLock(Path file) throws IOException;

    /** Syncs a file that is not open. */
    default void sync(Path file) throws IOException {
        try (DiskFile open = open(file, Access.READ)) {
            open.sync();
        }
    }

    /** Makes a directory and its missing parents, so that they survive a power cut. */
    default void createDurableDirectory(Path directory) throws IOException {
        Path parent = parentOf(directory);
        if (status(parent) == null) {
            createDurableDirectory(parent);
        }
        createDirectory(directory);
        syncDirectory(parent);
    }

    /** Syncs a finished file and gives it its final name: after a power cut, the target is the old or the new. */
    default void publish(Path finished, Path target) throws IOException {
        sync(finished);
        move(finished, target);
        syncDirectory(parentOf(target));
    }

    /** Writes a small file whole, as {@link #publish} does. */
    default void replace(Path file, byte[] content) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + ".new");
        delete(partial);
        try (DiskFile open = open(partial, Access.CREATE)) {
            open.write(ByteBuffer.wrap(content), 0);
            open.sync();
        }
        publish(partial, file);
    }

    /** Copies a file from an offset to its end, durably, replacing any file at the target. */
    default void copyEnd(Path file, long from, Path target) throws IOException {
        delete(target);
        try (DiskFile source = open(file, Access.READ);
                DiskFile copy = open(target, Access.CREATE)) {
            source.copyTo(copy, from, Long.MAX_VALUE, 0);
            copy.sync();
        }
        syncDirectory(parentOf(target));
    }

    /** Removes a file, or a directory with all that is in it. */
    default void deleteTree(Path path) throws IOException {
        Status status = status(path);
        if (status != null && status.directory()) {
            for (String name : list(path)) {
                deleteTree(path.resolve(name));
            }
        }
        delete(path);
    }

    /** Returns the directory that holds a name. */
    static Path parentOf(Path path) {
        Path parent = path.toAbsolutePath().getParent();
        return parent == null ? path : parent;
    }

    /** Rounds a length up to whole blocks. */
    static long blocks(long bytes) {
        return (bytes + BLOCK - 1) & -BLOCK;
    }
}
