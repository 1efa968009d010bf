package io.claimmanager.reclaim;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.config.ArchiveSettings;
import io.claimmanager.disk.Disk;
import io.claimmanager.layout.Container;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.nifi.util.FormatUtils;
import org.apache.nifi.util.NiFiProperties;

/**
 * Decides how long one container keeps dead content for replay: whole files in the {@link Archive}, and dead ranges
 * that stay inside live segments. Age expires both. For space, files go first, since that needs no holes.
 */
final class ArchivePolicy {

    private static final int FILES_PER_STEP = 256;

    private record Dead(Usage usage, long bytes) {}

    private final Container container;
    private final Archive archive;
    private final ReclaimContext context;
    private final ArchiveSettings settings;

    @GuardedBy("this")
    private final TreeMap<SegmentAddress, Dead> deadRanges = new TreeMap<>(Archive.BY_AGE);

    @GuardedBy("this")
    private long deadBytes;

    private volatile boolean crowdedOut;

    ArchivePolicy(Container container, Archive archive, ReclaimContext context) {
        this.container = container;
        this.archive = archive;
        this.context = context;
        this.settings = context.settings().archive();
    }

    /** A background step: expires files by age, and while the archive is over its limits. */
    int step() throws IOException {
        if (!settings.enabled() || !archive.isIndexed() || !context.rule().isOpen()) {
            return 0;
        }
        archive.retryUndeletable();
        long excess = excess();
        int deleted = 0;
        for (SegmentAddress file = archive.oldest();
                file != null && deleted < FILES_PER_STEP;
                file = archive.oldest()) {
            long freed = excess > 0 || isExpired(file) ? archive.delete(file) : -1;
            if (freed < 0) {
                break;
            }
            excess -= freed;
            deleted++;
        }
        return deleted;
    }

    /** Says whether a dead segment is worth archiving. With nothing older to make way for it, it is not. */
    boolean accepts(SegmentAddress segment, long size) throws IOException {
        if (size == 0 || size > settings.maxBytes() || !keeps(segment)) {
            return false;
        }
        Disk.Volume volume = volume();
        boolean noRoom = archive.isIndexed() && archive.bytes() == 0 && overLimit(volume) > 0;
        if (noRoom && !crowdedOut) {
            explainCrowding(volume);
        }
        crowdedOut = noRoom || (crowdedOut && overLimit(volume) > -volume.capacity() / 100);
        return !noRoom;
    }

    /** Says whether a segment's dead content is young enough to be kept. */
    boolean keeps(SegmentAddress segment) {
        return settings.enabled() && !isExpired(segment);
    }

    /** Returns the bytes by which the archive is over its cap, or the volume over its limit. */
    long excess() throws IOException {
        long overLimit = overLimit(volume());
        synchronized (this) {
            return Math.max(overLimit, archive.bytes() + deadBytes - settings.maxBytes());
        }
    }

    synchronized void keepDeadRanges(SegmentAddress segment, Usage usage, long bytes) {
        forgetDeadRanges(segment);
        deadRanges.put(segment, new Dead(usage, bytes));
        deadBytes += bytes;
    }

    synchronized void forgetDeadRanges(SegmentAddress segment) {
        Dead dead = deadRanges.remove(segment);
        deadBytes -= dead == null ? 0 : dead.bytes;
    }

    /** Returns, oldest first, the segments whose dead ranges are too old or need to make room. */
    List<Usage> deadRangesToGiveUp(int most) throws IOException {
        List<Usage> due = new ArrayList<>();
        synchronized (this) {
            if (deadRanges.isEmpty()) {
                return due;
            }
        }
        long excess = archive.isIndexed() ? excess() - archive.bytes() : 0;
        synchronized (this) {
            for (Map.Entry<SegmentAddress, Dead> oldest : deadRanges.entrySet()) {
                if (due.size() == most || (excess <= 0 && !isExpired(oldest.getKey()))) {
                    break;
                }
                if (context.rule().isAccountedFor(oldest.getValue().usage)) {
                    excess -= oldest.getValue().bytes;
                    due.add(oldest.getValue().usage);
                }
            }
        }
        return due;
    }

    /** Returns the age of the oldest dead content that is kept. */
    synchronized Duration reach() {
        long now = context.clock().millis();
        SegmentAddress file = archive.oldest();
        long oldest = Math.min(
                file == null ? now : file.millis(),
                deadRanges.isEmpty() ? now : deadRanges.firstKey().millis());
        return Duration.ofMillis(Math.max(0, now - oldest));
    }

    synchronized void clear() {
        deadRanges.clear();
        deadBytes = 0;
    }

    private boolean isExpired(SegmentAddress segment) {
        return settings.isExpired(segment.millis(), context.clock().millis());
    }

    /** The archive also stays clear of the reserve, by as much again. */
    private long overLimit(Disk.Volume volume) {
        long free = Math.max(
                (long) (volume.capacity() * (1 - settings.usageLimit())),
                2 * context.settings().reserve(volume.capacity()));
        return free - volume.usable();
    }

    private Disk.Volume volume() throws IOException {
        return container.disk().volume(container.root());
    }

    private void explainCrowding(Disk.Volume volume) {
        long used = volume.capacity() - volume.usable();
        long ours = context.usages().all().stream()
                .filter(usage -> usage.claim().getContainer().equals(container.name()))
                .mapToLong(Usage::bytesOnDisk)
                .sum();
        context.alerts()
                .warn(
                        "crowded " + container.name(),
                        ("The volume of %s is %d%% full: FlowFile content takes %s, and other files take %s. That"
                                        + " leaves the archive no room, so dropped content is deleted at once and cannot"
                                        + " be replayed. Writers are not held up. Free some space, or raise %s.")
                                .formatted(
                                        container.root(),
                                        100 * used / volume.capacity(),
                                        FormatUtils.formatDataSize((double) ours),
                                        FormatUtils.formatDataSize((double) Math.max(0, used - ours)),
                                        NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE));
    }
}
