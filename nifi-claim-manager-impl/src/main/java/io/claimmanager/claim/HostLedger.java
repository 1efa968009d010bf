package io.claimmanager.claim;

import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the counts in NiFi's own manager, because swap recovery, replay and stateless groups change them there
 * directly. The host's destructable queue is never used: nothing would drain it.
 */
record HostLedger(ResourceClaimManager host) implements Ledger {

    @Override
    public ResourceClaim newClaim(String container, String section, String id, boolean lossTolerant, boolean writable) {
        return host.newResourceClaim(container, section, id, lossTolerant, writable);
    }

    @Override
    public @Nullable ResourceClaim find(String container, String section, String id) {
        return host.getResourceClaim(container, section, id);
    }

    @Override
    public int count(ResourceClaim claim) {
        return host.getClaimantCount(claim);
    }

    @Override
    public int increment(ResourceClaim claim) {
        return host.incrementClaimantCount(claim, true); // spares it locking and searching that empty queue
    }

    @Override
    public int decrement(ResourceClaim claim) {
        return host.decrementClaimantCount(claim);
    }

    @Override
    public void freeze(ResourceClaim claim) {
        host.freeze(claim);
    }

    @Override
    public void clear() {
        host.purge();
    }
}
