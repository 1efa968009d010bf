package io.claimmanager.journal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.SegmentTail;
import io.claimmanager.sync.SyncState;
import io.claimmanager.sync.SyncedLog;
import io.claimmanager.sync.Unfinished;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The order of all transactions. Each reaches the operating system before its append returns, so it survives a killed
 * process; the barrier makes it survive a power cut.
 *
 * <p>A journal is unopened, open or closed. While open, it rolls to a new file at each checkpoint. A file's name uses
 * up one transaction id, which is also that of the snapshot taken with it, and ids have no gaps from file to file.
 *
 * <p>The monitor orders appends, the content checks that they take and the changes to the recorded state. The barrier
 * takes it only to draw its boundary, never to sync. {@code rolling} comes before it.
 */
public final class Journal implements SyncedLog, Closeable {

    /** An append that needs the name of the current file. */
    interface Pinned {
        long append(long name) throws IOException;
    }

    /** A new file's name and first transaction, and what was captured between the old file and the new. */
    public record Roll<T>(long name, long opening, T captured) {}

    private final JournalDirectory journals;
    private final RecordEncoder encoder;
    private final SyncState state;
    private final Ballast ballast;
    private final long repository;
    private final ReadWriteLock rolling = new ReentrantReadWriteLock();

    @GuardedBy("this")
    private final FrameBuffer scratch = new FrameBuffer();

    @GuardedBy("this")
    private final Set<SegmentTail> dirty = new HashSet<>();

    /** Segments with a committed range whose last bytes have not arrived. Each append looks for them. */
    @GuardedBy("this")
    private final Set<SegmentTail> owing = new HashSet<>();

    /** Earlier files, which stay open until a barrier has synced them. */
    @GuardedBy("this")
    private final List<JournalFile> retired = new ArrayList<>();

    @GuardedBy("this")
    private long last;

    @GuardedBy("this")
    private long watermark;

    @GuardedBy("this")
    private boolean stopped;

    private volatile @Nullable JournalFile current;
    private volatile long lastChange = -1;

    /** Makes a journal that follows the given transaction. It opens with its first {@link #roll}. */
    public Journal(
            JournalDirectory journals,
            RecordEncoder encoder,
            SyncState state,
            Ballast ballast,
            long repository,
            long last) {
        this.journals = journals;
        this.encoder = encoder;
        this.state = state;
        this.ballast = ballast;
        this.repository = repository;
        this.last = last;
    }

    /** Goes on in a new file. Both suppliers run while no transaction can be appended. */
    public <T> Roll<T> roll(Supplier<Unfinished> unfinished, Supplier<T> capture) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(encoder.header());
        rolling.writeLock().lock();
        try {
            synchronized (this) {
                state.requireSound();
                T captured = capture.get();
                Unfinished segments = unfinished.get();
                long name = last + 1;
                long durable = state.durable();
                FrameBuffer frame = Frame.empty();
                Notes.Opening opening =
                        new Notes.Opening(repository, segments.nextNumber(), Frame.crc(header.duplicate()));
                Frame.seal(frame, name + 1, new Notes(durable, opening, segments.segments()), scratch);
                JournalFile next = JournalFile.create(journals, name, state, header, frame.from(0));
                if (current != null) {
                    retired.add(current);
                }
                current = next;
                last = name + 1;
                watermark = durable;
                return new Roll<>(name, last, captured);
            }
        } finally {
            rolling.writeLock().unlock();
        }
    }

    /** Closes the earlier files. Call it once the opening of the current one is durable. */
    public synchronized void closeRetired() throws IOException {
        while (!retired.isEmpty()) {
            retired.removeLast().close();
        }
    }

    /** Returns the bytes in the current file. */
    public long length() {
        JournalFile file = current;
        return file == null ? 0 : file.length();
    }

    /** Records any owed bytes that have arrived since the last append. */
    public synchronized void recordArrivals() throws IOException {
        if (!stopped && owing.stream().anyMatch(segment -> segment.check(0, 0) != null)) {
            append(Frame.empty(), new Extents(), () -> {});
        }
    }

    @Override
    public synchronized Unsynced capture() throws IOException {
        JournalFile file = requireOpen();
        List<SyncState.Sync> syncs = new ArrayList<>(dirty.size() + 1);
        dirty.forEach(segment -> syncs.add(segment::syncJournalled));
        dirty.clear();
        if (file.name() > state.durable()) {
            retired.forEach(earlier -> syncs.add(earlier::sync));
        }
        file.padBeforeBarrier();
        syncs.add(file::sync);
        return new Unsynced(last, watermark, syncs);
    }

    @Override
    public long lastChange() {
        return lastChange;
    }

    @Override
    public synchronized long watermarkFor(long transaction) throws IOException {
        return watermark >= transaction ? last : append(Frame.empty(), new Extents(), () -> {});
    }

    /** Refuses all further changes, so that a last barrier covers every one. */
    public synchronized void stopChanges() {
        stopped = true;
    }

    @Override
    public synchronized void close() throws IOException {
        if (current != null) {
            retired.add(current);
            current = null;
        }
        closeRetired();
    }

    /** Keeps the current file current during an append whose overflow file is deleted with it. */
    long withoutRolling(Pinned append) throws IOException {
        rolling.readLock().lock();
        try {
            return append.append(requireOpen().name());
        } finally {
            rolling.readLock().unlock();
        }
    }

    synchronized long append(FrameBuffer frame, Extents extents, Runnable apply) throws IOException {
        JournalFile file = requireOpen();
        for (SegmentTail segment : owing) {
            extents.bySegment.computeIfAbsent(segment, tail -> new Extents.Extent());
        }
        List<SegmentTail> checked = new ArrayList<>(extents.bySegment.size());
        List<ContentCheck> checks = new ArrayList<>(extents.bySegment.size());
        for (Map.Entry<SegmentTail, Extents.Extent> extent : extents.bySegment.entrySet()) {
            ContentCheck check = extent.getKey().check(extent.getValue().whole, extent.getValue().owed);
            if (check != null) {
                checked.add(extent.getKey());
                checks.add(check);
            }
        }
        boolean change = frame.size() > Frame.PREAMBLE || !checks.isEmpty();
        if (change && stopped) {
            throw new IOException("The FlowFile repository is closing");
        }
        long transaction = last + 1;
        long durable = state.durable();
        Frame.seal(frame, transaction, new Notes(durable, null, checks), scratch);
        write(file, frame);

        last = transaction;
        watermark = durable;
        if (change) { // before the state changes: whoever sees a FlowFile gone must also wait for this transaction
            lastChange = transaction;
        }
        try {
            for (int i = 0; i < checks.size(); i++) {
                journalled(checked.get(i), checks.get(i), transaction);
            }
            apply.run();
        } catch (RuntimeException | Error e) { // a later snapshot would contradict the journal
            throw state.fail("Applying a transaction", e);
        }
        return transaction;
    }

    @GuardedBy("this")
    private void journalled(SegmentTail segment, ContentCheck check, long transaction) {
        segment.journalled(check, transaction);
        if (!check.pieces().isEmpty()) {
            dirty.add(segment);
        }
        if (check.owed() > 0) {
            owing.add(segment);
        } else if (!owing.isEmpty()) {
            owing.remove(segment);
        }
    }

    private void write(JournalFile file, FrameBuffer frame) throws IOException {
        try {
            file.append(frame.from(0));
        } catch (IOException perhapsFull) {
            if (state.hasFailed() || !ballast.drop()) {
                throw perhapsFull;
            }
            file.append(frame.from(0));
        }
    }

    private JournalFile requireOpen() throws IOException {
        state.requireSound();
        JournalFile file = current;
        if (file == null) {
            throw new IOException("The FlowFile repository is closed");
        }
        return file;
    }
}
