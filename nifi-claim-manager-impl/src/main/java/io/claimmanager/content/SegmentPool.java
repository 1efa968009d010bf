package io.claimmanager.content;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lends segments to writers, one each. A segment is spare, then lent and idle in turn, then sealed for good.
 *
 * <p>The idle one that came back last goes out first. That keeps few files dirty, so a barrier has few to sync, and
 * lets the rest be sealed. Spares are made ahead while there is writing, so that no writer waits for a new file.
 *
 * <p>The monitor guards the two lists. No I/O happens under it.
 */
public final class SegmentPool {

    /** The archive takes a file's age from its name, so none stays open for long. */
    private static final long OLDEST_MILLIS = Duration.ofMinutes(1).toMillis();

    private static final int FEWEST_SPARES = 2;
    private static final int MOST_SPARES = 64;

    private record Idle(Segment segment, long sinceMillis) {}

    private final UnfinishedSegments segments;
    private final List<? extends Room> rooms;
    private final InstantSource clock;
    private final long idleMillis;
    private final Runnable preparer;
    private final AtomicInteger nextRoom = new AtomicInteger();

    @GuardedBy("this")
    private final Deque<Idle> idle = new ArrayDeque<>();

    @GuardedBy("this")
    private final Deque<Segment> spares = new ArrayDeque<>();

    @GuardedBy("this")
    private int sparesWanted;

    @GuardedBy("this")
    private long lastUsedMillis;

    private volatile boolean closed;

    /** The preparer is asked to run {@link #prepareStep()}. */
    public SegmentPool(
            UnfinishedSegments segments,
            List<? extends Room> rooms,
            InstantSource clock,
            Duration idleTime,
            Runnable preparer) {
        this.segments = segments;
        this.rooms = rooms;
        this.clock = clock;
        this.idleMillis = idleTime.toMillis();
        this.preparer = preparer;
    }

    /** A background step: makes spares. */
    public int prepareStep() throws IOException {
        int missing;
        synchronized (this) {
            missing = spares.size() > sparesWanted / 2 ? 0 : sparesWanted - spares.size();
        }
        if (missing == 0 || closed) {
            return 0;
        }
        Room room = nextRoom();
        if (room.isShort()) {
            return 0;
        }
        List<Segment> made = segments.create(room, Math.ceilDiv(missing, rooms.size()));
        synchronized (this) {
            spares.addAll(made);
        }
        return made.size();
    }

    /** A background step: seals what has been idle, or open, for too long. A clock that steps back counts as late. */
    public int sealStep() {
        long now = clock.millis();
        boolean writing;
        synchronized (this) {
            writing = Math.abs(now - lastUsedMillis) < idleMillis;
            sparesWanted = writing ? sparesWanted : 0;
        }
        seal(
                entry -> Math.abs(now - entry.sinceMillis) >= idleMillis || isOld(entry.segment, now),
                spare -> !writing || isOld(spare, now));
        return 0;
    }

    /** Seals every segment that no writer has. */
    public void sealUnused() {
        seal(entry -> true, spare -> true);
    }

    public void close() {
        closed = true;
        sealUnused();
    }

    Segment take() throws IOException {
        if (closed) {
            throw new IOException("The content repository has shut down");
        }
        Segment segment = takeReady();
        if (segment != null) {
            return segment;
        }
        Room room = nextRoom();
        room.admit(1);
        return segments.create(room, 1).getFirst();
    }

    /** Takes back a segment whose writer has flushed it. */
    void giveBack(Segment segment) {
        long now = clock.millis();
        boolean reusable = segment.hasRoom()
                && !closed
                && !segment.isDiscarded()
                && !segment.room().isShort()
                && !isOld(segment, now);
        synchronized (this) {
            lastUsedMillis = now;
            if (reusable) {
                idle.addFirst(new Idle(segment, now));
                return;
            }
        }
        segments.seal(segment);
    }

    private synchronized @Nullable Segment takeReady() {
        Idle reused = idle.pollFirst();
        if (reused != null) {
            return reused.segment;
        }
        Segment spare = spares.pollFirst();
        lastUsedMillis = clock.millis();
        if (spare == null) {
            sparesWanted = Math.clamp(2L * sparesWanted, FEWEST_SPARES, MOST_SPARES);
        }
        if (spares.size() <= sparesWanted / 2) {
            preparer.run();
        }
        return spare;
    }

    /** Takes the containers in turn, passing over those that are short of space unless all are. */
    private Room nextRoom() {
        int first = nextRoom.getAndIncrement();
        for (int i = 0; i < rooms.size(); i++) {
            Room room = rooms.get(Math.floorMod(first + i, rooms.size()));
            if (!room.isShort()) {
                return room;
            }
        }
        return rooms.get(Math.floorMod(first, rooms.size()));
    }

    private void seal(Predicate<Idle> dueIdle, Predicate<Segment> dueSpare) {
        List<Segment> due = new ArrayList<>();
        synchronized (this) {
            idle.removeIf(entry -> dueIdle.test(entry) && due.add(entry.segment));
            spares.removeIf(spare -> dueSpare.test(spare) && due.add(spare));
        }
        due.forEach(segments::seal);
    }

    private static boolean isOld(Segment segment, long now) {
        return Math.abs(now - segment.address().millis()) >= OLDEST_MILLIS;
    }
}
