package io.claimmanager.journal;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.sync.SyncState;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** One journal that is open for appending. Appends are serialised by {@link Journal}; a sync may run beside them. */
final class JournalFile implements Closeable {

    private final long name;
    private final Path path;
    private final DiskFile file;
    private final SyncState state;
    private volatile long length;

    private JournalFile(long name, Path path, DiskFile file, SyncState state) {
        this.name = name;
        this.path = path;
        this.file = file;
        this.state = state;
    }

    /** Makes a journal whose start is durable before its name appears. If this throws, it has no name. */
    static JournalFile create(JournalDirectory journals, long name, SyncState state, ByteBuffer... start)
            throws IOException {
        Disk disk = journals.disk();
        Path path = journals.journal(name);
        Path partial = path.resolveSibling(path.getFileName() + ".new");
        disk.delete(partial);
        JournalFile journal = new JournalFile(name, path, disk.open(partial, Disk.Access.CREATE), state);
        try {
            for (ByteBuffer part : start) {
                journal.append(part);
            }
            journal.sync();
            disk.move(partial, path);
            journal.syncName(journals);
            return journal;
        } catch (IOException | RuntimeException e) {
            journal.close();
            disk.delete(partial);
            throw e;
        }
    }

    long name() {
        return name;
    }

    long length() {
        return length;
    }

    /** Appends all of a frame or, if this throws, none of it: a full disk does not spoil the journal. */
    void append(ByteBuffer frame) throws IOException {
        long end = length + frame.remaining();
        try {
            file.write(frame, length);
        } catch (IOException | RuntimeException | Error e) {
            try {
                file.truncate(length);
            } catch (IOException stuck) {
                throw state.fail("Removing an unfinished transaction from " + path, stuck);
            }
            throw e;
        }
        length = end;
    }

    void sync() throws IOException {
        file.sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void syncName(JournalDirectory journals) throws IOException {
        try {
            journals.disk().syncDirectory(journals.path());
        } catch (IOException e) { // the name may stay, so the previous journal cannot go on either
            throw state.fail("Syncing " + journals.path(), e);
        }
    }
}
