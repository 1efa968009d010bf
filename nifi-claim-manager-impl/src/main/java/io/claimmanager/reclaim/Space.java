package io.claimmanager.reclaim;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.config.Settings;
import io.claimmanager.content.Room;
import io.claimmanager.disk.Disk;
import io.claimmanager.layout.Container;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.nifi.util.FormatUtils;

/**
 * One container's free space. Writers draw on an allowance, and the one who exhausts it measures the volume again:
 *
 * <ul>
 *   <li>Near the reserve, or above NiFi's back-pressure percentage, that writer expires archived files itself.
 *   <li>When more is waiting to be deleted than is free, it pauses, for longer as that gets worse.
 *   <li>Below the reserve, commits of new data are refused. Writes go on, so that queued work can drain.
 *   <li>Below half the reserve, writes are refused. The rest is for the journal.
 * </ul>
 *
 * <p>The monitor is held through a pause, so that it slows every writer.
 */
final class Space implements Room {

    private static final long LARGEST_ALLOWANCE = 4 << 20;
    private static final long POLL_NANOS = 2_000_000;

    private final Container container;
    private final Archive archive;
    private final ReclaimContext context;
    private final long segmentSize;
    private final Runnable hurry;
    private final AtomicLong allowance = new AtomicLong();
    private final AtomicLong segmentsReclaimed = new AtomicLong();
    private volatile boolean isShort;

    /** The count of reclaimed segments at which waiting for more last proved useless. */
    @GuardedBy("this")
    private long stalledAt = -1;

    /** The hurry call asks all background reclaiming to run now. */
    Space(Container container, Archive archive, ReclaimContext context, long segmentSize, Runnable hurry) {
        this.container = container;
        this.archive = archive;
        this.context = context;
        this.segmentSize = segmentSize;
        this.hurry = hurry;
    }

    /** Returns the error for a volume that is below its reserve, and tells the operator. */
    static IOException full(Path directory, Disk.Volume volume, ReclaimContext context) {
        String message = ("The volume of %s is full: %s is free, and %s keeps %s for queued FlowFiles to drain. New"
                        + " data is refused until there is room, and then resumes by itself. Let the flow drain, or"
                        + " free some space.")
                .formatted(
                        directory,
                        FormatUtils.formatDataSize((double) volume.usable()),
                        Settings.RESERVE,
                        FormatUtils.formatDataSize((double) context.settings().reserve(volume.capacity())));
        context.alerts().error("full " + directory, message);
        return new IOException(message);
    }

    @Override
    public Container container() {
        return container;
    }

    @Override
    public long segmentSize() {
        return segmentSize;
    }

    @Override
    public boolean isShort() {
        return isShort;
    }

    @Override
    public void admit(long bytes) throws IOException {
        if (allowance.addAndGet(-bytes) < 0) {
            replenish(bytes);
        }
    }

    void segmentReclaimed() {
        segmentsReclaimed.incrementAndGet();
    }

    Disk.Volume measure() throws IOException {
        Disk.Volume volume = container.disk().volume(container.root());
        isShort = volume.usable() < reserve(volume);
        return volume;
    }

    /** Frees what can be freed for a write of that size, and returns the volume as it is then. */
    synchronized Disk.Volume makeRoom(long bytes) throws IOException {
        Disk.Volume volume = measure();
        long deficit = reserve(volume) + bytes - volume.usable();
        long used = volume.capacity() - volume.usable();
        long overWriterLimit = context.settings().archive().enabled()
                ? used
                        - (long) (volume.capacity()
                                * context.settings().archive().writerLimit())
                : 0;
        long wanted = Math.max(deficit + reserve(volume), overWriterLimit);
        if (wanted > 0) {
            hurry.run();
            if (archive.evict(Math.max(deficit, Math.min(wanted, bytes + 2 * LARGEST_ALLOWANCE))) > 0) {
                volume = measure();
            }
        }
        return lag(volume, bytes) > 0 ? awaitReclaiming(volume, bytes) : volume;
    }

    private synchronized void replenish(long bytes) throws IOException {
        if (allowance.get() >= bytes) { // another writer has just measured
            allowance.addAndGet(-bytes);
            return;
        }
        Disk.Volume volume = makeRoom(bytes);
        long spare = volume.usable() - bytes - reserve(volume) / 2;
        allowance.set(Math.clamp(spare / 16, 0, LARGEST_ALLOWANCE));
        if (spare < 0) {
            throw full(container.root(), volume, context);
        }
    }

    /** Returns 0 while reclaiming keeps up, rising to 1 when only the reserve and dead content are left. */
    private double lag(Disk.Volume volume, long bytes) {
        long backlog = context.usages().releasedBytes(container.name());
        long headroom = Math.max(0, volume.usable() - bytes - reserve(volume));
        return backlog <= headroom || !context.rule().isOpen()
                ? 0
                : (double) (backlog - headroom) / (backlog + headroom);
    }

    /** Pauses in proportion to the lag. At the reserve it waits on, for as long as segments keep being reclaimed. */
    @GuardedBy("this")
    private Disk.Volume awaitReclaiming(Disk.Volume first, long bytes) throws IOException {
        hurry.run();
        Disk.Volume volume = first;
        long patience = context.patience().toNanos();
        long start = System.nanoTime();
        long lastProgress = start;
        long progress = segmentsReclaimed.get();
        boolean interrupted = Thread.interrupted();
        try {
            for (double lag = lag(volume, bytes); lag > 0 && progress != stalledAt; lag = lag(volume, bytes)) {
                long now = System.nanoTime();
                if (lag < 1 && now - start >= lag * lag * patience / 4) {
                    break;
                }
                if (now - lastProgress >= 5 * patience) {
                    stalledAt = progress;
                    break;
                }
                LockSupport.parkNanos(POLL_NANOS);
                interrupted |= Thread.interrupted();
                if (segmentsReclaimed.get() != progress) {
                    progress = segmentsReclaimed.get();
                    lastProgress = now;
                    archive.evict(reserve(volume) + bytes - measure().usable());
                }
                volume = measure();
            }
            return volume;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private long reserve(Disk.Volume volume) {
        return context.settings().reserve(volume.capacity());
    }
}
