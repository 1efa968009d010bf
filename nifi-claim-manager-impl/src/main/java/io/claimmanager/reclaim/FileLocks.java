package io.claimmanager.reclaim;

import java.util.Arrays;
import org.apache.nifi.controller.repository.claim.ResourceClaim;

/**
 * Keeps apart everything that moves or deletes one file, or tells a replay that the file is there. A replay raises
 * its count first and asks second, so either the destroyer sees the count or the replay sees the file gone. Commits
 * never take these locks, and no thread holds two.
 */
public final class FileLocks {

    private final Object[] stripes = new Object[256];

    public FileLocks() {
        Arrays.setAll(stripes, index -> new Object());
    }

    Object of(ResourceClaim segment) {
        return stripes[Math.floorMod(segment.getId().hashCode(), stripes.length)];
    }
}
