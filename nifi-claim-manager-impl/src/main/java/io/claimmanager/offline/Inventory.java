package io.claimmanager.offline;

import io.claimmanager.disk.Disk;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.HoleLists;
import io.claimmanager.layout.HoleMarkers;
import io.claimmanager.layout.SetAside;
import io.claimmanager.offline.Report.ContainerUse;
import io.claimmanager.offline.Report.ContentFile;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Ranges;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files in one container. It keeps an entry for each segment outside the archive, and only a sum of the rest. */
final class Inventory {
    private final Container container;
    private final Disk disk;
    private final Map<SegmentAddress, Long> active = new HashMap<>();
    private final Set<SegmentAddress> holed;
    private long archivedBytes;
    private long otherBytes;

    Inventory(Container container, Progress progress) throws IOException {
        this.container = container;
        disk = container.disk();
        holed = new HashSet<>(new HoleMarkers(container).list());
        List<String> names = disk.list(container.root());
        for (int i = 0; i < names.size(); i++) {
            progress.update("Listing " + container.root(), i, names.size());
            int section = SegmentAddress.parseSection(names.get(i));
            if (section < 0) {
                otherBytes += diskBytes(disk, container.root().resolve(names.get(i)));
            } else {
                listSection(section);
            }
        }
    }

    /** Returns the blocks that a file takes, or all the files under a directory. */
    static long diskBytes(Disk disk, Path path) throws IOException {
        Disk.Status status = disk.status(path);
        if (status == null || !status.directory()) {
            return status == null ? 0 : Disk.blocks(status.size());
        }
        long sum = 0;
        if (!path.endsWith("lost+found")) { // only root may list it
            for (String name : disk.list(path)) {
                sum += diskBytes(disk, path.resolve(name));
            }
        }
        return sum;
    }

    boolean hasSegments() {
        return !active.isEmpty();
    }

    /** Returns the length of a segment wherever a starting node would find it, or null. */
    @Nullable
    Long length(SegmentAddress segment) throws IOException {
        Long length = active.get(segment);
        if (length != null) {
            return length;
        }
        Path file = container.locate(segment);
        file = file == null ? new SetAside(container).locate(segment) : file;
        Disk.Status status = file == null ? null : disk.status(file);
        return status == null ? null : status.size();
    }

    /** Returns all of a segment but its holes, or null if the wanted ranges are not known to meet any. */
    @Nullable
    Ranges intact(SegmentAddress segment, Ranges wanted) throws IOException {
        return holed.contains(segment) ? new HoleLists(container).intact(segment, wanted) : null;
    }

    /** Returns the disk that a segment takes, taking all dead ranges of a holed one to have been given back. */
    long taken(SegmentAddress segment, Ranges live) {
        long length = active.getOrDefault(segment, 0L);
        return holed.contains(segment) ? live.blockBytes(length) : Disk.blocks(length);
    }

    /** Sums up the container, and adds to the list each segment that has no entry among the live ones. */
    ContainerUse use(Map<SegmentAddress, Ranges> live, List<ContentFile> unreferenced) {
        long liveBytes = 0;
        long deadBytes = 0;
        long unreferencedBytes = 0;
        long holeBytes = 0;
        for (Map.Entry<SegmentAddress, Long> segment : active.entrySet()) {
            Ranges ranges = live.get(segment.getKey());
            long taken = taken(segment.getKey(), ranges == null ? Ranges.NONE : ranges);
            holeBytes += Disk.blocks(segment.getValue()) - taken;
            if (ranges == null) {
                unreferencedBytes += taken;
                unreferenced.add(
                        new ContentFile(container.active(segment.getKey()).toString(), taken));
            } else {
                long needed = ranges.blockBytes(segment.getValue());
                liveBytes += needed;
                deadBytes += taken - needed;
            }
        }
        return new ContainerUse(
                container.name(),
                container.root().toString(),
                liveBytes,
                deadBytes,
                unreferencedBytes,
                archivedBytes,
                otherBytes,
                holeBytes,
                holed.size());
    }

    private void listSection(int section) throws IOException {
        Path directory = container.section(section);
        for (String name : disk.list(directory)) {
            Path path = directory.resolve(name);
            SegmentAddress segment = SegmentAddress.parse(container.name(), section, name);
            Disk.Status status = segment == null ? null : disk.status(path);
            if (status != null && !status.directory()) {
                active.put(segment, status.size());
            } else if (name.equals(Container.ARCHIVE)) {
                archivedBytes += diskBytes(disk, path);
            } else {
                otherBytes += diskBytes(disk, path);
            }
        }
    }
}
