package io.claimmanager.usage;

import java.util.Map;
import java.util.Set;
import org.apache.nifi.controller.repository.claim.ResourceClaim;

/** Finds the ranges that recorded FlowFiles need. */
public interface LiveRanges {

    /**
     * Returns an entry for each of the segments whose references could all be read. It misses no reference that stayed
     * where it was, in memory or in a swap file, throughout the call.
     */
    Map<ResourceClaim, Ranges> of(Set<ResourceClaim> segments);

    /** Returns an entry for each of the segments, with the ranges of those references that could be read. */
    Map<ResourceClaim, Ranges> atLeast(Set<ResourceClaim> segments);
}
