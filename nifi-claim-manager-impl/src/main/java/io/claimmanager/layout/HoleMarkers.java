package io.claimmanager.layout;

import io.claimmanager.disk.Disk;
import io.claimmanager.sync.SegmentAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * One file for each segment that may have holes. After a restart, such a segment can be read only where a recorded
 * FlowFile still refers to it. {@link HoleLists} fills the files in.
 */
public record HoleMarkers(Container container) {

    public List<SegmentAddress> list() throws IOException {
        return container.disk().list(directory()).stream()
                .map(container::parseFlatName)
                .filter(Objects::nonNull)
                .toList();
    }

    public boolean contains(SegmentAddress segment) throws IOException {
        return container.disk().status(marker(segment)) != null;
    }

    /** Says whether any marked segment still exists. */
    public boolean markAnyFile() throws IOException {
        for (SegmentAddress segment : list()) {
            if (container.locate(segment) != null) {
                return true;
            }
        }
        return false;
    }

    /** Marks segments durably. */
    public void add(Collection<SegmentAddress> segments) throws IOException {
        Disk disk = container.disk();
        disk.createDurableDirectory(Disk.parentOf(directory()));
        disk.createDurableDirectory(directory());
        for (SegmentAddress segment : segments) {
            if (!contains(segment)) {
                disk.open(marker(segment), Disk.Access.CREATE).close();
            }
        }
        disk.syncDirectory(directory());
    }

    /** Unmarks a segment that has been removed, once a power cut can no longer bring it back. */
    public void remove(SegmentAddress segment) throws IOException {
        Disk disk = container.disk();
        Path section = container.section(segment.section());
        if (disk.status(section) != null) {
            disk.syncDirectory(section);
        }
        disk.delete(marker(segment));
    }

    Path marker(SegmentAddress segment) {
        return directory().resolve(Container.flatName(segment));
    }

    public Path directory() {
        return container.root().resolve(Container.OWN_DIRECTORY).resolve("holed");
    }
}
