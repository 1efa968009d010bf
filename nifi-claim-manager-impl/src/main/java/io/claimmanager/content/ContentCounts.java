package io.claimmanager.content;

import io.claimmanager.usage.Usage;
import io.claimmanager.usage.Usages;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.jspecify.annotations.Nullable;

/** The claimant counts as sessions change them. Nothing here destroys content: it only nominates it to the gate. */
public final class ContentCounts {

    /**
     * The claim that a thread made last, and its claimants as far as that thread changed them. It names the claim by
     * its place, because a hold ends when the object is garbage.
     */
    private static final class Newest {
        private @Nullable ResourceClaim segment;
        private long offset;
        private int claimants;

        int add(ContentClaim claim, int change) {
            if (claim.getOffset() != offset || !claim.getResourceClaim().equals(segment)) {
                return 0;
            }
            claimants += change;
            return claimants;
        }
    }

    private final ResourceClaimManager manager;
    private final Usages usages;
    private final Writers writers;

    @SuppressWarnings("ThreadLocalUsage") // one for each node
    private final ThreadLocal<Newest> newest = ThreadLocal.withInitial(Newest::new);

    public ContentCounts(ResourceClaimManager manager, Usages usages, Writers writers) {
        this.manager = manager;
        this.usages = usages;
        this.writers = writers;
    }

    /** Returns a new claim with one claimant. */
    public ContentClaim create() throws IOException {
        ContentClaim claim = writers.create();
        Newest made = newest.get();
        made.segment = claim.getResourceClaim();
        made.offset = claim.getOffset();
        made.claimants = 1;
        return claim;
    }

    /** Returns a container's segments that are not archived. */
    public Set<ResourceClaim> active(String container) {
        return usages.all().stream()
                .map(Usage::claim)
                .filter(claim -> claim.getContainer().equals(container))
                .collect(Collectors.toSet());
    }

    public int get(@Nullable ContentClaim claim) {
        return claim == null ? 0 : manager.getClaimantCount(claim.getResourceClaim());
    }

    public int increment(@Nullable ContentClaim claim) {
        if (claim == null) {
            return 0;
        }
        newest.get().add(claim, 1);
        return manager.incrementClaimantCount(claim.getResourceClaim());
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
        newest.get().add(claim, -1);
        int count = manager.decrementClaimantCount(claim.getResourceClaim());
        writers.abandon(claim);
        if (usage != null) {
            usages.review(usage);
        }
        return count;
    }

    /**
     * Takes the caller's word that it has done with a claim, and returns true if its file has no other user.
     *
     * <p>When a peer dies in mid-transfer, NiFi's load balancing removes the claim that it has just made without giving
     * back the count that came with it. That is done here, or the segment would stay until a restart.
     */
    public boolean remove(@Nullable ContentClaim claim) {
        if (claim == null) {
            return false;
        }
        if (newest.get().add(claim, 0) == 1) {
            decrement(claim);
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
