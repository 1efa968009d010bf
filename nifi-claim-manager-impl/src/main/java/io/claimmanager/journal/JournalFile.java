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

    private static final int LEAST_PADDING = 2 * Disk.BLOCK;
    private static final int MOST_PADDING = 128 * 1024;

    /** A barrier that syncs more than this would gain less than writing the bytes twice costs. */
    private static final int SMALL_BARRIER = 16 * 1024;

    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(MOST_PADDING);

    private final long name;
    private final Path path;
    private final DiskFile file;
    private final SyncState state;
    private volatile long length;
    private long lengthAtBarrier;
    private long paddedTo;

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
            journal.lengthAtBarrier = journal.length;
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
                paddedTo = 0;
                file.truncate(length);
            } catch (IOException stuck) {
                throw state.fail("Removing an unfinished transaction from " + path, stuck);
            }
            throw e;
        }
        length = end;
    }

    /**
     * Writes zeros ahead while barriers are small, so that most of them change no length and sync only data. To NiFi
     * and to recovery alike, zeros end a journal. It is serialised with the appends.
     */
    void padBeforeBarrier() {
        long appended = length - lengthAtBarrier;
        lengthAtBarrier = length;
        if (appended > 0 && appended <= SMALL_BARRIER && paddedTo < length) {
            int padding = Math.clamp(length, LEAST_PADDING, MOST_PADDING);
            try {
                file.write(ZEROS.slice(0, padding), length);
                paddedTo = length + padding;
            } catch (IOException perhapsFull) {
                // appends need no padding, and the sync will tell if the disk is failing
            }
        }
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
