package io.claimmanager.usage;

import io.claimmanager.disk.Disk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of byte ranges of one segment. Gaps shorter than a block are closed: they can never become holes,
 * and without them the size of the set is bounded by the segment's, however many FlowFiles are in it.
 */
public final class Ranges {

    public static final Ranges NONE = new Ranges(new long[0]);

    /** From one offset up to, but not including, another. */
    public record Range(long from, long to) {

        /**
         * Returns the bytes that a FlowFile needs. If it starts inside its claim, that includes the byte before it,
         * which NiFi reads in order to skip, even for an empty FlowFile.
         */
        public static Range of(FlowFileRecord flowFile) {
            ContentClaim claim = flowFile.getContentClaim();
            long start = claim.getOffset() + flowFile.getContentClaimOffset();
            return new Range(flowFile.getContentClaimOffset() > 0 ? start - 1 : start, start + flowFile.getSize());
        }

        public long length() {
            return to - from;
        }
    }

    /** Collects ranges in any order. */
    public static final class Builder {
        private final List<Range> ranges = new ArrayList<>();

        public Builder add(Range range) {
            if (range.length() > 0) {
                ranges.add(range);
            }
            return this;
        }

        public Builder add(Ranges others) {
            ranges.addAll(others.list());
            return this;
        }

        public Ranges build() {
            ranges.sort(Comparator.comparingLong(Range::from));
            long[] bounds = new long[2 * ranges.size()];
            int used = 0;
            for (Range range : ranges) {
                if (used > 0 && range.from - bounds[used - 1] < Disk.BLOCK) {
                    bounds[used - 1] = Math.max(bounds[used - 1], range.to);
                } else {
                    bounds[used++] = range.from;
                    bounds[used++] = range.to;
                }
            }
            return new Ranges(Arrays.copyOf(bounds, used));
        }
    }

    /** Starts and ends in turn, strictly ascending. */
    private final long[] bounds;

    private Ranges(long[] bounds) {
        this.bounds = bounds;
    }

    public List<Range> list() {
        List<Range> ranges = new ArrayList<>(bounds.length / 2);
        for (int i = 0; i < bounds.length; i += 2) {
            ranges.add(new Range(bounds[i], bounds[i + 1]));
        }
        return ranges;
    }

    /** Returns the end of the range that holds an offset, or the offset itself if none does. */
    public long reach(long offset) {
        int found = Arrays.binarySearch(bounds, offset);
        int next = found >= 0 ? found + 1 : -found - 1;
        return next % 2 == 1 ? bounds[next] : offset;
    }

    public boolean contains(Range range) {
        return reach(range.from) >= range.to;
    }

    /** Returns the parts of these ranges that lie within a limit. Null is no limit. */
    public Ranges within(@Nullable Ranges limit) {
        if (limit == null) {
            return this;
        }
        Builder common = new Builder();
        for (int i = 0, j = 0; i < bounds.length && j < limit.bounds.length; ) {
            common.add(new Range(Math.max(bounds[i], limit.bounds[j]), Math.min(bounds[i + 1], limit.bounds[j + 1])));
            if (bounds[i + 1] < limit.bounds[j + 1]) {
                i += 2;
            } else {
                j += 2;
            }
        }
        return common.build();
    }

    /** Returns the end of the last range, or 0. */
    public long end() {
        return bounds.length == 0 ? 0 : bounds[bounds.length - 1];
    }

    /** Returns the runs of whole blocks, in a file of the given size, that no range touches. */
    public List<Range> gaps(long fileSize) {
        List<Range> gaps = new ArrayList<>();
        long fileEnd = Disk.blocks(fileSize);
        long from = 0;
        for (int i = 0; i <= bounds.length; i += 2) {
            long to = i < bounds.length ? Math.min(fileEnd, bounds[i] & -Disk.BLOCK) : fileEnd;
            if (to > from) {
                gaps.add(new Range(from, to));
            }
            from = i < bounds.length ? Disk.blocks(bounds[i + 1]) : fileEnd;
        }
        return gaps;
    }

    /** Returns the disk that these ranges take in a file of the given size. */
    public long blockBytes(long fileSize) {
        return Disk.blocks(fileSize)
                - gaps(fileSize).stream().mapToLong(Range::length).sum();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Ranges ranges && Arrays.equals(bounds, ranges.bounds);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bounds);
    }
}
