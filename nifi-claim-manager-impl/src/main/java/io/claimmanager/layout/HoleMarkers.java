package io.claimmanager.layout;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Ranges.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One file for each segment that may have holes. After a restart, such a segment can be read only where a recorded
 * FlowFile still refers to it. The file also lists the ranges that were kept, for the day when an older FlowFile
 * repository brings back FlowFiles whose bytes are holes by now.
 */
public record HoleMarkers(Container container) {

    /** Holds the ranges of a 16 GB segment at their most scattered. */
    private static final int LONGEST = 64 << 20;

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

    /** Returns the ranges outside which a segment may have holes, or null if its marker does not say. */
    public @Nullable Ranges kept(SegmentAddress segment) throws IOException {
        Disk.Status status = container.disk().status(marker(segment));
        if (status == null || status.size() > LONGEST || status.size() % (2 * Long.BYTES) != Integer.BYTES) {
            return null;
        }
        ByteBuffer stored = ByteBuffer.allocate((int) status.size());
        try (DiskFile file = container.disk().open(marker(segment), Disk.Access.READ)) {
            file.read(stored, 0);
        }
        Ranges.Builder builder = new Ranges.Builder();
        for (stored.rewind(); stored.remaining() > Integer.BYTES; ) {
            builder.add(new Range(stored.getLong(), stored.getLong()));
        }
        Ranges kept = builder.build();
        return encode(kept).equals(stored.rewind()) ? kept : null;
    }

    /**
     * Marks segments durably, with the ranges that they keep. Holes are most needed on a full disk, so a marker that
     * cannot be written stays as it was, or empty.
     */
    public void add(Map<SegmentAddress, Ranges> segments) throws IOException {
        Disk disk = container.disk();
        disk.createDurableDirectory(directory());
        Path partial = directory().resolve("new");
        for (Map.Entry<SegmentAddress, Ranges> segment : segments.entrySet()) {
            if (!segment.getValue().equals(kept(segment.getKey())) && write(partial, segment.getValue())) {
                disk.move(partial, marker(segment.getKey()));
            }
        }
        add(segments.keySet());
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

    /** Returns false if there is no room. */
    private boolean write(Path path, Ranges kept) throws IOException {
        container.disk().delete(path);
        try (DiskFile file = container.disk().open(path, Disk.Access.CREATE)) {
            try {
                file.write(encode(kept), 0);
            } catch (IOException perhapsFull) {
                return false;
            }
            file.sync();
            return true;
        }
    }

    private static ByteBuffer encode(Ranges kept) {
        List<Range> ranges = kept.list();
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES * ranges.size() + Integer.BYTES);
        ranges.forEach(range -> bytes.putLong(range.from()).putLong(range.to()));
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, bytes.position());
        return bytes.putInt(~(int) crc.getValue()).flip(); // inverted, so that four zeros are no valid marker
    }

    private Path marker(SegmentAddress segment) {
        return directory().resolve(Container.flatName(segment));
    }

    private Path directory() {
        return container.root().resolve(Container.OWN_DIRECTORY).resolve("holed");
    }
}
