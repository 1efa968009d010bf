package io.claimmanager.sync;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The disk of a running node: any sync that fails on it, whoever asked, stops the node. */
public record FailStopDisk(Disk disk, SyncState state) implements Disk {

    @Override
    public DiskFile open(Path file, Access access) throws IOException {
        return new OpenFile(file, disk.open(file, access), state);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        state.sync(directory, () -> disk.syncDirectory(directory));
    }

    @Override
    public @Nullable Status status(Path path) throws IOException {
        return disk.status(path);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return disk.list(directory);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        disk.createDirectory(directory);
    }

    @Override
    public void move(Path from, Path to) throws IOException {
        disk.move(from, to);
    }

    @Override
    public boolean delete(Path path) throws IOException {
        return disk.delete(path);
    }

    @Override
    public boolean punchHole(Path file, long offset, long length) throws IOException {
        return disk.punchHole(file, offset, length);
    }

    @Override
    public Volume volume(Path path) throws IOException {
        return disk.volume(path);
    }

    @Override
    public @Nullable Closeable tryLock(Path file) throws IOException {
        return disk.tryLock(file);
    }

    private record OpenFile(Path path, DiskFile file, SyncState state) implements DiskFile {

        @Override
        public void sync() throws IOException {
            state.sync(path, file::sync);
        }

        @Override
        public int read(ByteBuffer into, long position) throws IOException {
            return file.read(into, position);
        }

        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            file.write(from, position);
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void truncate(long size) throws IOException {
            file.truncate(size);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
