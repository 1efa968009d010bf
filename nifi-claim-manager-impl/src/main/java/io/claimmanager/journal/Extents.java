package io.claimmanager.journal;

import io.claimmanager.sync.SegmentTail;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** How far one commit's new references reach into each unfinished segment. */
public final class Extents {

    static final class Extent {
        long whole;
        long owed;
    }

    final Map<SegmentTail, Extent> bySegment = new HashMap<>(4);

    /** Notes a new reference, first handing its bytes to the operating system. */
    public void add(SegmentTail segment, long end) throws IOException {
        Extent extent = bySegment.computeIfAbsent(segment, tail -> new Extent());
        if (segment.flushThrough(end)) {
            extent.whole = Math.max(extent.whole, end);
        } else {
            extent.owed = Math.max(extent.owed, end);
        }
    }
}
