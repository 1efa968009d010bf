package io.claimmanager.sync;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.disk.ForwardingDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The disk of a running node: any sync that fails on it, whoever asked, stops the node. */
public record FailStopDisk(Disk disk, SyncState state) implements ForwardingDisk {

    @Override
    public DiskFile open(Path file, Access access) throws IOException {
        return new OpenFile(file, disk.open(file, access), state);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        state.sync(directory, () -> disk.syncDirectory(directory));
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
