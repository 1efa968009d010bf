package io.claimmanager.layout;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Ranges.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The list in a hole marker of the ranges that its segment kept. It is for the day when an older FlowFile repository
 * brings back FlowFiles whose bytes are holes by now. A list alone never condemns bytes, since the segment may have
 * been restored too: they must also read as a hole does.
 */
public record HoleLists(Container container) {

    /** Holds the ranges of a 16 GB segment at their most scattered. */
    private static final int LONGEST = 64 << 20;

    /**
     * Lists, durably, the ranges that marked segments keep. Holes are most needed on a full disk, so a marker that
     * cannot be replaced stays as it was.
     */
    public void write(Map<SegmentAddress, Ranges> segments) throws IOException {
        Disk disk = container.disk();
        for (Map.Entry<SegmentAddress, Ranges> segment : segments.entrySet()) {
            try {
                if (!segment.getValue().equals(read(segment.getKey()))) {
                    replace(segment.getKey(), segment.getValue());
                }
            } catch (IOException perhapsFull) {
                disk.delete(unfinished());
            }
        }
        disk.syncDirectory(new HoleMarkers(container).directory()); // throws too if a sync above has failed
    }

    /** Returns all of a segment but its holes, or null if the wanted ranges are not known to meet any. */
    public @Nullable Ranges intact(SegmentAddress segment, Ranges wanted) throws IOException {
        Ranges listed = read(segment);
        Path path = listed == null || wanted.within(listed).equals(wanted) ? null : container.locate(segment);
        if (listed == null || path == null) {
            return null;
        }
        Ranges.Builder intact = new Ranges.Builder();
        long from = 0;
        try (DiskFile file = container.disk().open(path, Disk.Access.READ)) {
            for (Range gap : listed.gaps(file.size())) {
                if (file.isZero(gap.from(), gap.to())) {
                    intact.add(new Range(from, gap.from()));
                    from = gap.to();
                }
            }
        }
        return intact.add(new Range(from, Long.MAX_VALUE)).build();
    }

    /** Returns where a list is written before it replaces a marker. */
    public Path unfinished() {
        return new HoleMarkers(container).directory().resolve("new");
    }

    private @Nullable Ranges read(SegmentAddress segment) throws IOException {
        Path marker = new HoleMarkers(container).marker(segment);
        Disk.Status status = container.disk().status(marker);
        if (status == null || status.size() > LONGEST || status.size() % (2 * Long.BYTES) != Integer.BYTES) {
            return null;
        }
        ByteBuffer stored = ByteBuffer.allocate((int) status.size());
        try (DiskFile file = container.disk().open(marker, Disk.Access.READ)) {
            file.read(stored, 0);
        }
        Ranges.Builder builder = new Ranges.Builder();
        for (stored.rewind(); stored.remaining() > Integer.BYTES; ) {
            builder.add(new Range(stored.getLong(), stored.getLong()));
        }
        Ranges kept = builder.build();
        return encode(kept).equals(stored.rewind()) ? kept : null;
    }

    private void replace(SegmentAddress segment, Ranges kept) throws IOException {
        Disk disk = container.disk();
        disk.delete(unfinished());
        try (DiskFile file = disk.open(unfinished(), Disk.Access.CREATE)) {
            file.write(encode(kept), 0);
            file.sync();
        }
        disk.move(unfinished(), new HoleMarkers(container).marker(segment));
    }

    private static ByteBuffer encode(Ranges kept) {
        List<Range> ranges = kept.list();
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES * ranges.size() + Integer.BYTES);
        ranges.forEach(range -> bytes.putLong(range.from()).putLong(range.to()));
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, bytes.position());
        return bytes.putInt(~(int) crc.getValue()).flip(); // inverted, so that four zeros are no valid list
    }
}
