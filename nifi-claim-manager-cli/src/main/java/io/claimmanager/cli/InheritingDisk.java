package io.claimmanager.cli;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.disk.ForwardingDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A disk on which what root makes goes to the owner of its directory at once, since a run can be cut short. */
record InheritingDisk(Disk disk) implements ForwardingDisk {
    @Override
    public DiskFile open(Path file, Access access) throws IOException {
        if (access != Access.CREATE) {
            return disk.open(file, access);
        }
        disk.open(file, access).close();
        Ownership.inherit(file);
        return disk.open(file, Access.WRITE);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        boolean isNew = disk.status(directory) == null;
        disk.createDirectory(directory);
        if (isNew) {
            Ownership.inherit(directory);
        }
    }

    /** NiFi's classes write a journal and swap files by path, and they arrive through here. */
    @Override
    public void move(Path from, Path to) throws IOException {
        Ownership.inherit(from);
        disk.move(from, to);
    }

    @Override
    public @Nullable Closeable tryLock(Path file) throws IOException {
        if (Files.notExists(file)) { // not afterwards: changing a mode opens the file, which would drop the lock
            open(file, Access.CREATE).close();
        }
        return disk.tryLock(file);
    }
}
