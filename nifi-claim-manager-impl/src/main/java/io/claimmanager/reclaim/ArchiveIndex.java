package io.claimmanager.reclaim;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.sync.SegmentAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One container's archived files by age, in 24 bytes each, so that expiry needs no look at the disk. */
final class ArchiveIndex {

    /** An entry is three numbers in a section's array, which is sorted by the first two: millis, number and bytes. */
    private static final int WIDTH = 3;

    private final String container;

    @GuardedBy("this")
    private final long[][] sections = new long[SegmentAddress.SECTIONS][0];

    @GuardedBy("this")
    private final int[] used = new int[SegmentAddress.SECTIONS];

    @GuardedBy("this")
    private long bytes;

    ArchiveIndex(String container) {
        this.container = container;
    }

    synchronized long bytes() {
        return bytes;
    }

    synchronized void add(SegmentAddress file, long size) {
        int found = search(file);
        if (found >= 0) {
            return;
        }
        int at = -found - 1;
        int section = file.section();
        if (used[section] == sections[section].length) {
            sections[section] = Arrays.copyOf(sections[section], WIDTH * (used[section] / WIDTH * 3 / 2 + 4));
        }
        long[] entries = sections[section];
        System.arraycopy(entries, at, entries, at + WIDTH, used[section] - at);
        entries[at] = file.millis();
        entries[at + 1] = file.number();
        entries[at + 2] = size;
        used[section] += WIDTH;
        bytes += size;
    }

    /** Returns the file's bytes, or -1 if it was not in the index. */
    synchronized long remove(SegmentAddress file) {
        int at = search(file);
        if (at < 0) {
            return -1;
        }
        long[] entries = sections[file.section()];
        long size = entries[at + 2];
        used[file.section()] -= WIDTH;
        System.arraycopy(entries, at + WIDTH, entries, at, used[file.section()] - at);
        bytes -= size;
        return size;
    }

    synchronized @Nullable SegmentAddress oldest() {
        int oldest = -1;
        for (int section = 0; section < used.length; section++) {
            if (used[section] > 0
                    && (oldest < 0 || Arrays.compare(sections[section], 0, 2, sections[oldest], 0, 2) < 0)) {
                oldest = section;
            }
        }
        return oldest < 0 ? null : entry(oldest, 0);
    }

    synchronized List<SegmentAddress> in(int section) {
        List<SegmentAddress> files = new ArrayList<>(used[section] / WIDTH);
        for (int at = 0; at < used[section]; at += WIDTH) {
            files.add(entry(section, at));
        }
        return files;
    }

    synchronized List<Integer> sections() {
        List<Integer> occupied = new ArrayList<>();
        for (int section = 0; section < used.length; section++) {
            if (used[section] > 0) {
                occupied.add(section);
            }
        }
        return occupied;
    }

    synchronized void clear() {
        Arrays.fill(used, 0);
        bytes = 0;
    }

    @GuardedBy("this")
    private SegmentAddress entry(int section, int at) {
        return new SegmentAddress(container, section, sections[section][at], sections[section][at + 1]);
    }

    /** Returns an entry's offset or, as {@link Arrays#binarySearch} does, where it would go. */
    @GuardedBy("this")
    private int search(SegmentAddress file) {
        long[] entries = sections[file.section()];
        int low = 0;
        int high = used[file.section()] / WIDTH;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = Long.compare(entries[WIDTH * middle], file.millis());
            order = order != 0 ? order : Long.compare(entries[WIDTH * middle + 1], file.number());
            if (order == 0) {
                return WIDTH * middle;
            }
            if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return -WIDTH * low - 1;
    }
}
