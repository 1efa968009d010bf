package io.claimmanager.testkit;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** A file or a directory on a {@link HostileDisk}. */
final class Inode {

    /** A name in a directory. */
    record Slot(Inode directory, String name) {}

    /** A directory's entries as programs see them. */
    final Map<String, Inode> entries = new TreeMap<>();

    /** A directory's entries as the platter has them. */
    final Map<String, Inode> durableEntries = new TreeMap<>();

    final Pages pages = new Pages();

    /** A hard link that keeps a file's bytes while a power cut could bring its name back. Null for a directory. */
    final Path keepsake;

    /** The real file system's identity for a file. */
    final Object key;

    /** Where programs see it, or null once it is deleted. */
    Slot slot;

    int handles;

    /** The bytes that the volume has charged for it. */
    long charged;

    Inode(Path keepsake, Object key) {
        this.keepsake = keepsake;
        this.key = key;
    }

    static Inode directory() {
        return new Inode(null, null);
    }

    boolean isDirectory() {
        return keepsake == null;
    }
}
