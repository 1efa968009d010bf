package io.claimmanager.content;

import io.claimmanager.usage.Usage;
import io.claimmanager.usage.Usages;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.jspecify.annotations.Nullable;

/** The claimant counts as sessions change them. Nothing here destroys content: it only nominates it to the gate. */
public record ContentCounts(ResourceClaimManager manager, Usages usages, Writers writers) {

    public int get(@Nullable ContentClaim claim) {
        return claim == null ? 0 : manager.getClaimantCount(claim.getResourceClaim());
    }

    public int increment(@Nullable ContentClaim claim) {
        return claim == null ? 0 : manager.incrementClaimantCount(claim.getResourceClaim());
    }

    /** Leaves a hold, because the caller may take the count back before any commit has named the claim. */
    public int decrement(@Nullable ContentClaim claim) {
        if (claim == null) {
            return 0;
        }
        Usage usage = usages.find(claim.getResourceClaim());
        if (usage != null) {
            usage.hold(claim);
        }
        int count = manager.decrementClaimantCount(claim.getResourceClaim());
        writers.abandon(claim);
        if (usage != null) {
            usages.review(usage);
        }
        return count;
    }

    /** Takes the caller's word that it has done with a claim. Returns true if its file has no other user. */
    public boolean remove(@Nullable ContentClaim claim) {
        if (claim == null) {
            return false;
        }
        writers.abandon(claim);
        Usage usage = usages.find(claim.getResourceClaim());
        if (usage != null) {
            usage.endHold(claim);
            usages.review(usage);
        }
        return !claim.getResourceClaim().isInUse();
    }
}
