package io.claimmanager.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A disk that passes on to another every call that it does not override. */
public interface ForwardingDisk extends Disk {

    Disk disk();

    @Override
    default DiskFile open(Path file, Access access) throws IOException {
        return disk().open(file, access);
    }

    @Override
    default @Nullable Status status(Path path) throws IOException {
        return disk().status(path);
    }

    @Override
    default List<String> list(Path directory) throws IOException {
        return disk().list(directory);
    }

    @Override
    default void createDirectory(Path directory) throws IOException {
        disk().createDirectory(directory);
    }

    @Override
    default void move(Path from, Path to) throws IOException {
        disk().move(from, to);
    }

    @Override
    default boolean delete(Path path) throws IOException {
        return disk().delete(path);
    }

    @Override
    default void syncDirectory(Path directory) throws IOException {
        disk().syncDirectory(directory);
    }

    @Override
    default boolean punchHole(Path file, long offset, long length) throws IOException {
        return disk().punchHole(file, offset, length);
    }

    @Override
    default void uncache(Path file) {
        disk().uncache(file);
    }

    @Override
    default Volume volume(Path path) throws IOException {
        return disk().volume(path);
    }

    @Override
    default @Nullable Closeable tryLock(Path file) throws IOException {
        return disk().tryLock(file);
    }
}
