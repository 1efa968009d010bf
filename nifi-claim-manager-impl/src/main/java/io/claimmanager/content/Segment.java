package io.claimmanager.content;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.sync.SegmentTail;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A content file that this run appends to, until it is whole on disk. Bytes are accepted, then written, then synced.
 * It takes bytes until it is sealed, and none after a write has failed.
 *
 * <p>{@code appending} guards the buffer and the order of writes. One writer owns the segment at a time, but a reader
 * or a commit may flush it. {@code syncing} comes second. It keeps syncs apart, since the kernel reports a failure to
 * only one of them, and guards closing the file. The journal calls in under neither.
 */
final class Segment implements SegmentTail {

    /** What all segments share. The flusher is asked for when one has much to write back. */
    record Shared(WriteBuffers buffers, WriteHandles handles, Runnable flusher) {}

    /** Write-back starts at this many unsynced bytes, so that a large FlowFile leaves little for its barrier. */
    static final long EARLY_WRITE_BACK = 4 << 20;

    /** At this many the writer syncs too, which bounds the wait of other commits on the same disk. */
    private static final long MOST_UNSYNCED = 32 << 20;

    private final SegmentAddress address;
    private final Usage usage;
    private final Room room;
    private final Shared shared;
    private final Path path;
    private final Checksums checksums;
    private final ReentrantLock appending = new ReentrantLock();
    private final Object syncing = new Object();

    @GuardedBy("appending")
    private @Nullable ByteBuffer buffer;

    private volatile @Nullable DiskFile file;
    private volatile @Nullable IOException failure;
    private volatile long accepted;
    private volatile long journalled;
    private volatile long synced;
    private volatile boolean sealed;
    private volatile boolean discarded;

    Segment(SegmentAddress address, Usage usage, Room room, Shared shared) {
        this.address = address;
        this.usage = usage;
        this.room = room;
        this.shared = shared;
        this.path = room.container().active(address);
        this.checksums = new Checksums(address);
    }

    SegmentAddress address() {
        return address;
    }

    Usage usage() {
        return usage;
    }

    Room room() {
        return room;
    }

    long length() {
        return accepted;
    }

    long unsynced() {
        return checksums.written() - synced;
    }

    boolean hasRoom() {
        return failure == null && accepted < room.segmentSize();
    }

    boolean isSealed() {
        return sealed;
    }

    boolean isDiscarded() {
        return discarded;
    }

    /** Returns what the next journal must repeat, or null if the segment is whole on disk and will stay so. */
    @Nullable
    ContentCheck standing() {
        return sealed && unsynced() == 0 && !isOwing() ? null : checksums.standing();
    }

    void createFile() throws IOException {
        open(Disk.Access.CREATE);
    }

    void append(byte[] bytes, int offset, int length) throws IOException {
        appending.lock();
        try {
            requireWritable();
            if (buffer == null && length < WriteBuffers.SIZE / 2) {
                buffer = shared.buffers.borrow();
            }
            for (int done = 0; done < length; ) {
                int part = Math.min(length - done, buffer == null ? 2 * WriteBuffers.SIZE : buffer.remaining());
                if (buffer == null) {
                    write(ByteBuffer.wrap(bytes, offset + done, part));
                } else if (!buffer.put(bytes, offset + done, part).hasRemaining()) {
                    drain();
                }
                done += part;
            }
            accepted = checksums.written() + (buffer == null ? 0 : buffer.position());
        } finally {
            appending.unlock();
        }
    }

    /** Writes out the buffer and gives it back. Throws if any accepted byte has been lost. */
    void flush() throws IOException {
        appending.lock();
        try {
            flushAndGiveBack();
        } finally {
            appending.unlock();
        }
    }

    /** Called by the owner, after its last flush. */
    void seal() {
        sealed = true;
    }

    @Override
    public boolean flushThrough(long end) throws IOException {
        if (checksums.written() < end) {
            flush();
        }
        boolean over = sealed || failure != null;
        boolean whole = checksums.written() >= end;
        if (over && !whole) {
            throw new IOException("Not all of the content was written to " + path, failure);
        }
        return whole;
    }

    /** Makes accepted bytes up to an offset readable. */
    void flushForReading(long end) throws IOException {
        if (checksums.written() < Math.min(end, accepted)) {
            flush();
        }
    }

    @Override
    public @Nullable ContentCheck check(long whole, long owed) {
        return checksums.check(whole, owed, sealed);
    }

    @Override
    public void journalled(ContentCheck check, long transaction) {
        usage.record(0, transaction); // recovery may verify this check until it is settled
        journalled = checksums.journalled(check);
    }

    @Override
    public boolean isOwing() {
        return checksums.isOwing();
    }

    @Override
    public void syncJournalled() throws IOException {
        syncThrough(journalled);
    }

    @Override
    public void sync() throws IOException {
        syncThrough(checksums.written());
    }

    /** Syncs and closes the file, which the next write opens again. Returns false if a write is under way. */
    boolean park() throws IOException {
        if (!appending.tryLock()) {
            return false;
        }
        try {
            sync();
            closeFile();
            return true;
        } finally {
            appending.unlock();
        }
    }

    @Override
    public void discard() throws IOException {
        discarded = true;
        closeFile();
    }

    private void syncThrough(long end) throws IOException {
        if (synced >= end) {
            return;
        }
        synchronized (syncing) {
            DiskFile open = file;
            if (synced < end && open != null) { // only a discarded segment is closed with unsynced bytes
                long written = checksums.cut();
                open.sync();
                checksums.cover(written);
                synced = written;
            }
        }
    }

    private void closeFile() throws IOException {
        synchronized (syncing) {
            DiskFile open = file;
            file = null;
            shared.handles.closed(this);
            if (open != null) {
                open.close();
            }
        }
    }

    private DiskFile open(Disk.Access access) throws IOException {
        shared.handles.makeRoom();
        synchronized (syncing) {
            requireWritable();
            DiskFile open = room.container().disk().open(path, access);
            file = open;
            shared.handles.opened(this);
            return open;
        }
    }

    @GuardedBy("appending")
    private void flushAndGiveBack() throws IOException {
        try {
            if (accepted > checksums.written()) {
                requireWritable();
                drain();
            }
        } finally {
            if (buffer != null) {
                shared.buffers.giveBack(buffer);
                buffer = null;
            }
        }
    }

    @GuardedBy("appending")
    private void drain() throws IOException {
        if (buffer != null) {
            try {
                write(buffer.flip());
            } finally {
                buffer.clear();
            }
        }
    }

    private void write(ByteBuffer bytes) throws IOException {
        try {
            room.admit(bytes.remaining());
            DiskFile open = file;
            int start = bytes.position();
            (open == null ? open(Disk.Access.WRITE) : open).write(bytes, checksums.written());
            checksums.add(bytes.position(start));
            usage.setSize(checksums.written());
            if (unsynced() >= MOST_UNSYNCED) {
                sync();
            } else if (unsynced() >= EARLY_WRITE_BACK) {
                shared.flusher.run();
            }
        } catch (IOException e) {
            failure = e;
            throw new IOException("Cannot write to " + path + ": " + e.getMessage(), e);
        } catch (RuntimeException | Error e) { // the length is unknown, so no later claim may be placed by it
            failure = new IOException(e);
            throw e;
        }
    }

    private void requireWritable() throws IOException {
        IOException earlier = failure;
        if (earlier != null) {
            throw new IOException("Cannot write to " + path + ": " + earlier.getMessage(), earlier);
        }
        if (sealed || discarded) {
            throw new IOException("Cannot write to " + path + ", because it is closed");
        }
    }
}
