package io.claimmanager.offline;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Ranges.Range;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;

/**
 * The live ranges of a holed segment, end to end in a new file. The file has a new name because provenance still gives
 * the old one with the old offsets, and must find nothing there.
 */
final class CompactCopy {
    /** Far above the numbers of a running node, so that recovery never takes a copy for an unfinished segment. */
    private static final long LOWEST_NUMBER = 1L << 57;

    private static final long HIGHEST_NUMBER = 999_999_999_999_999_999L;

    private final SegmentAddress address;
    private final Ranges live;
    private final List<Range> ranges;

    /** Where each range starts in the copy, and then the copy's length. */
    private final long[] starts;

    CompactCopy(SegmentAddress original, Ranges live) {
        // Random, since provenance may name the copy that an earlier, interrupted run made of other ranges.
        long number = ThreadLocalRandom.current().nextLong(LOWEST_NUMBER, HIGHEST_NUMBER);
        address = new SegmentAddress(original.container(), original.section(), original.millis(), number);
        this.live = live;
        ranges = live.list();
        starts = new long[ranges.size() + 1];
        for (int i = 0; i < ranges.size(); i++) {
            starts[i + 1] = starts[i] + ranges.get(i).length();
        }
    }

    SegmentAddress address() {
        return address;
    }

    long length() {
        return starts[ranges.size()];
    }

    /** Writes the copy, without syncing it. An original that ends early gives a copy that ends as early. */
    void write(Disk disk, Path original, Path copy) throws IOException {
        try (DiskFile from = disk.open(original, Disk.Access.READ);
                DiskFile to = disk.open(copy, Disk.Access.CREATE)) {
            for (int i = 0; i < ranges.size(); i++) {
                from.copyTo(to, ranges.get(i).from(), ranges.get(i).length(), starts[i]);
            }
        }
    }

    /**
     * Returns a FlowFile of the original as one of the copy. FlowFiles that shared a claim still do: later NiFi releases
     * truncate a file at a claim that nothing shares.
     */
    FlowFileRecord adopt(FlowFileRecord flowFile, ResourceClaimManager claims) {
        StandardFlowFileRecord.Builder moved = new StandardFlowFileRecord.Builder().fromFlowFile(flowFile);
        if (flowFile.getSize() == 0) {
            return moved.contentClaim(null).contentClaimOffset(0).build();
        }
        if (!live.contains(Range.of(flowFile))) {
            return flowFile; // its bytes are holes, so it stays with the original and fails as missing content
        }
        ContentClaim old = flowFile.getContentClaim();
        ResourceClaim file = old.getResourceClaim();
        long offset = translate(old.getOffset());
        StandardContentClaim claim = new StandardContentClaim(
                claims.newResourceClaim(
                        file.getContainer(), file.getSection(), address.id(), file.isLossTolerant(), false),
                offset);
        claim.setLength(old.getLength() < 0 ? old.getLength() : translate(old.getOffset() + old.getLength()) - offset);
        return moved.contentClaim(claim)
                .contentClaimOffset(translate(old.getOffset() + flowFile.getContentClaimOffset()) - offset)
                .build();
    }

    /** Returns how many live bytes come before an offset of the original. */
    private long translate(long offset) {
        int found = Collections.binarySearch(ranges, new Range(offset, offset), Comparator.comparingLong(Range::from));
        int index = found >= 0 ? found : -found - 2;
        return index < 0
                ? 0
                : Math.min(
                        starts[index + 1],
                        starts[index] + offset - ranges.get(index).from());
    }
}
