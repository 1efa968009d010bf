package io.claimmanager.claim;

import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/** Makes claims and counts their claimants. It decides nothing about destruction. */
interface Ledger {

    ResourceClaim newClaim(String container, String section, String id, boolean lossTolerant, boolean writable);

    /** Returns the instance that was first counted, until the claim is frozen and has no claimant. Never blocks. */
    @Nullable
    ResourceClaim find(String container, String section, String id);

    /** Returns the count, which is zero for an unknown claim. Never blocks. */
    int count(ResourceClaim claim);

    int increment(ResourceClaim claim);

    /** Returns the new count. Logs the mistake and returns a negative number if the claim had no claimant. */
    int decrement(ResourceClaim claim);

    void freeze(ResourceClaim claim);

    void clear();
}
