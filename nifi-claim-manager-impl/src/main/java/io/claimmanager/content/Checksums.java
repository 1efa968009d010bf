package io.claimmanager.content;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.ContentCheck.Piece;
import io.claimmanager.sync.SegmentAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The checksums of a segment's written bytes that are neither synced nor in the journal, and what the journal knows
 * of the segment. They run on without gaps, whoever wrote the bytes, so a commit of many FlowFiles needs one, and
 * recovery is left with a sound prefix of the file. Nothing blocks under the monitor.
 */
final class Checksums {

    private final SegmentAddress address;

    @GuardedBy("this")
    private final CRC32C running = new CRC32C();

    @GuardedBy("this")
    private final Deque<Piece> pieces = new ArrayDeque<>(2);

    @GuardedBy("this")
    private long runningFrom;

    @GuardedBy("this")
    private long covered;

    @GuardedBy("this")
    private long committed;

    @GuardedBy("this")
    private long owed;

    private volatile long written;

    Checksums(SegmentAddress address) {
        this.address = address;
    }

    /** Returns the bytes that the operating system has. */
    long written() {
        return written;
    }

    synchronized void add(ByteBuffer bytes) {
        long end = written + bytes.remaining();
        running.update(bytes);
        written = end;
    }

    /** Ends the running checksum, and returns the offset where it ends. */
    synchronized long cut() {
        if (written > runningFrom) {
            pieces.add(new Piece(runningFrom, written, (int) running.getValue()));
            running.reset();
            runningFrom = written;
        }
        return runningFrom;
    }

    /** Forgets the checksums up to an offset that {@link #cut} returned. */
    synchronized void cover(long end) {
        covered = Math.max(covered, end);
        while (!pieces.isEmpty() && pieces.getFirst().to() <= end) {
            pieces.removeFirst();
        }
    }

    /** See {@link io.claimmanager.sync.SegmentTail#check}. Nothing more can arrive in a sealed segment. */
    synchronized @Nullable ContentCheck check(long whole, long promised, boolean sealed) {
        long nowCommitted = Math.max(Math.max(committed, whole), owed <= written ? owed : 0);
        long nowOwed = Math.max(owed, promised);
        if (nowOwed > 0 && (nowOwed <= written || sealed)) {
            nowCommitted = Math.max(nowCommitted, Math.min(nowOwed, written));
            nowOwed = 0;
        }
        if (nowCommitted == committed && nowOwed == owed) {
            return null;
        }
        if (nowCommitted <= covered) {
            return new ContentCheck(address, nowCommitted, nowOwed, List.of());
        }
        cut();
        return new ContentCheck(address, nowCommitted, nowOwed, List.copyOf(pieces));
    }

    /** Returns the offset up to which the segment must be synced for this check's sake. */
    synchronized long journalled(ContentCheck check) {
        committed = check.committed();
        owed = check.owed();
        if (!check.pieces().isEmpty()) {
            cover(check.pieces().getLast().to());
        }
        return covered;
    }

    synchronized boolean isOwing() {
        return owed > 0;
    }

    /** Returns what the journal knows, to be said again in the next journal. */
    synchronized ContentCheck standing() {
        return new ContentCheck(address, committed, owed, List.of());
    }
}
