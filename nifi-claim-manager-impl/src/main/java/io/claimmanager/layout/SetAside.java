package io.claimmanager.layout;

import io.claimmanager.disk.Disk;
import io.claimmanager.sync.SegmentAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Content that start-up could not explain, or cut off, kept out of NiFi's reach for the retention period. */
public record SetAside(Container container) {

    private static final String HOLED = ".holed";
    private static final String MARKER = ".marker";

    public DatedDirectories directories() {
        return new DatedDirectories(
                container.disk(),
                container.root().resolve(Container.OWN_DIRECTORY).resolve(Container.ARCHIVE));
    }

    /** Moves whole segments aside, and returns the directory that they are in. */
    public Path move(Collection<SegmentAddress> segments, long nowMillis) throws IOException {
        Disk disk = container.disk();
        Path directory = directories().create(nowMillis);
        HoleMarkers markers = new HoleMarkers(container);
        for (SegmentAddress segment : segments) {
            String name = Container.flatName(segment) + (markers.contains(segment) ? HOLED : "");
            disk.move(container.active(segment), directory.resolve(name));
        }
        disk.syncDirectory(directory);
        for (int section :
                segments.stream().mapToInt(SegmentAddress::section).distinct().toArray()) {
            disk.syncDirectory(container.section(section));
        }
        for (SegmentAddress segment : segments) {
            if (markers.contains(segment)) { // for its list
                disk.move(markers.marker(segment), directory.resolve(Container.flatName(segment) + MARKER));
            }
        }
        disk.syncDirectory(directory);
        return directory;
    }

    /** Copies the end of a segment aside, under a name that is never brought back. */
    public void copyEnd(SegmentAddress segment, long from, long nowMillis) throws IOException {
        Path copy = directories().create(nowMillis).resolve(Container.flatName(segment) + ".from-" + from);
        container.disk().copyEnd(container.active(segment), from, copy);
    }

    /** Brings back the segments that turn out to be needed, and gives the others any marker that was left behind. */
    public void restore(Predicate<SegmentAddress> needed) throws IOException {
        Disk disk = container.disk();
        for (Path directory : directories().list()) {
            for (String name : disk.list(directory)) {
                SegmentAddress segment = container.parseFlatName(name.replace(HOLED, ""));
                if (segment != null && name.endsWith(HOLED) && !needed.test(segment)) {
                    fetchMarker(segment, directory);
                }
                if (segment == null || !needed.test(segment) || container.locate(segment) != null) {
                    continue;
                }
                if (name.endsWith(HOLED)) {
                    restoreMarker(segment, directory.resolve(Container.flatName(segment) + MARKER));
                }
                Path section = container.section(segment.section());
                disk.createDurableDirectory(section);
                disk.move(directory.resolve(name), container.active(segment));
                disk.syncDirectory(section);
                disk.syncDirectory(directory);
            }
        }
    }

    /** Returns where a segment without holes was moved to, or null. */
    public @Nullable Path locate(SegmentAddress segment) throws IOException {
        for (Path directory : directories().list()) {
            Path file = directory.resolve(Container.flatName(segment));
            if (container.disk().status(file) != null) {
                return file;
            }
        }
        return null;
    }

    /** A marker that an interrupted start left without its segment would be deleted, and its list with it. */
    private void fetchMarker(SegmentAddress segment, Path directory) throws IOException {
        Disk disk = container.disk();
        HoleMarkers markers = new HoleMarkers(container);
        Path kept = directory.resolve(Container.flatName(segment) + MARKER);
        if (markers.contains(segment) && container.locate(segment) == null && disk.status(kept) == null) {
            disk.syncDirectory(directory); // a power cut must not bring the segment back without it
            Path section = container.section(segment.section());
            if (disk.status(section) != null) {
                disk.syncDirectory(section);
            }
            disk.move(markers.marker(segment), kept);
            disk.syncDirectory(directory);
        }
    }

    private void restoreMarker(SegmentAddress segment, Path kept) throws IOException {
        HoleMarkers markers = new HoleMarkers(container);
        markers.add(List.of(segment));
        if (container.disk().status(kept) != null) {
            container.disk().move(kept, markers.marker(segment));
            container.disk().syncDirectory(markers.directory());
        }
    }
}
