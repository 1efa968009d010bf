package io.claimmanager.content;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.api.ClaimManager;
import io.claimmanager.disk.Disk;
import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.ParallelSyncs;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.sync.SyncState;
import io.claimmanager.sync.Unfinished;
import io.claimmanager.usage.Usage;
import io.claimmanager.usage.Usages;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes, seals and writes back this run's segments, and tells the journal which are not whole on disk yet.
 *
 * <p>Numbers only rise, whatever the clock does, so no name is used twice. The monitor makes taking a number and
 * joining the set one step.
 */
public final class UnfinishedSegments implements Closeable {

    /** Neighbours share a section, so that one directory sync covers a batch of new files. */
    private static final int SEGMENTS_PER_SECTION = 64;

    private final ClaimManager manager;
    private final Usages usages;
    private final InstantSource clock;
    private final SyncState state;
    private final ParallelSyncs syncs;
    private final Segment.Shared shared;
    private final Set<Segment> unfinished = ConcurrentHashMap.newKeySet();
    private final Set<Path> durableSections = ConcurrentHashMap.newKeySet();

    @GuardedBy("this")
    private long nextNumber;

    /** The flusher is asked to run {@link #writeBackStep()}, and the finisher {@link #finishStep()}. */
    public UnfinishedSegments(
            ClaimManager manager,
            Usages usages,
            InstantSource clock,
            SyncState state,
            Runnable flusher,
            Runnable finisher,
            long first) {
        this.manager = manager;
        this.usages = usages;
        this.clock = clock;
        this.state = state;
        this.syncs = new ParallelSyncs();
        this.shared = new Segment.Shared(new WriteBuffers(), new WriteHandles(finisher), flusher);
        this.nextNumber = first;
    }

    /** Returns the opening of the next journal. Never blocks. */
    public synchronized Unfinished describe() {
        List<ContentCheck> checks = new ArrayList<>();
        for (Segment segment : unfinished) {
            ContentCheck check = segment.standing();
            if (check != null) {
                checks.add(check);
            }
        }
        return new Unfinished(nextNumber, checks);
    }

    /** A background step: syncs segments that have much to write back. */
    public int writeBackStep() throws IOException {
        List<SyncState.Sync> work = new ArrayList<>();
        for (Segment segment : unfinished) {
            if (segment.unsynced() >= Segment.EARLY_WRITE_BACK && !segment.isDiscarded()) {
                work.add(segment::sync);
            }
        }
        return run(work);
    }

    /** A background step: syncs and closes sealed segments, and forgets those that recovery need not doubt. */
    public int finishStep() throws IOException {
        List<SyncState.Sync> work = new ArrayList<>();
        unfinished.removeIf(Segment::isDiscarded);
        for (Segment segment : unfinished) {
            if (segment.isSealed()) {
                work.add(() -> finish(segment));
            }
        }
        run(work);
        return 0;
    }

    /** Closes every file, synced or not. Their writers fail from now on. */
    public void discardAll() throws IOException {
        for (Segment segment : unfinished) {
            segment.discard();
        }
        durableSections.clear();
    }

    @Override
    public void close() throws IOException {
        syncs.close();
        discardAll();
    }

    /** Makes empty segments whose names are durable. */
    List<Segment> create(Room room, int count) throws IOException {
        state.requireSound();
        Disk disk = room.container().disk();
        List<Segment> made = new ArrayList<>();
        try {
            for (int i = 0; i < count; i++) {
                Segment segment = register(room);
                made.add(segment);
                Path section = section(segment);
                if (!durableSections.contains(section)) {
                    disk.createDirectory(section);
                    disk.syncDirectory(room.container().root());
                    durableSections.add(section);
                }
                segment.createFile();
            }
            for (Path section :
                    made.stream().map(UnfinishedSegments::section).distinct().toList()) {
                disk.syncDirectory(section);
            }
            return made;
        } catch (IOException | RuntimeException e) {
            durableSections.clear(); // one may have been deleted by hand
            made.forEach(this::seal);
            throw e;
        }
    }

    void seal(Segment segment) {
        segment.seal();
        manager.freeze(segment.usage().claim());
        if (!segment.isDiscarded()) {
            usages.review(segment.usage());
        }
    }

    private synchronized Segment register(Room room) {
        long number = nextNumber++;
        int section = (int) (number / SEGMENTS_PER_SECTION % SegmentAddress.SECTIONS);
        SegmentAddress address = new SegmentAddress(room.container().name(), section, clock.millis(), number);
        Usage usage = usages.register(
                manager.newResourceClaim(address.container(), Integer.toString(section), address.id(), false, true));
        Segment segment = new Segment(address, usage, room, shared);
        usage.setTail(segment);
        unfinished.add(segment);
        return segment;
    }

    private void finish(Segment segment) throws IOException {
        if (segment.park() && segment.standing() == null) {
            segment.usage().setTail(null);
            unfinished.remove(segment);
        }
    }

    private int run(List<SyncState.Sync> work) throws IOException {
        if (state.hasFailed()) {
            return 0;
        }
        syncs.run(work);
        return work.size();
    }

    private static Path section(Segment segment) {
        return segment.room().container().section(segment.address().section());
    }
}
