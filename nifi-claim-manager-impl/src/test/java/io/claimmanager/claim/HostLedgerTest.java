package io.claimmanager.claim;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.api.ManualBarrier;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.apache.nifi.controller.repository.claim.StandardResourceClaim;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What NiFi can do to the counts without going through our manager. Each test starts with one claim queued. */
class HostLedgerTest {

    private final ResourceClaimManager host = new StandardResourceClaimManager();
    private final ManualBarrier barrier = new ManualBarrier();
    private final GatedClaimManager manager = GatedClaimManager.onLedger(host, barrier);
    private final ResourceClaim claim = manager.newResourceClaim("default", "1", "a", false, false);

    @BeforeEach
    void queueTheClaim() {
        manager.markDestructableLater(claim);
        barrier.fire();
    }

    @Test
    void claimsAndCountsAreTheHosts() {
        manager.incrementClaimantCount(claim);

        assertThat(claim).isInstanceOf(StandardResourceClaim.class);
        assertThat(host.incrementClaimantCount(claim)).isEqualTo(2);
        assertThat(manager.getClaimantCount(claim)).isEqualTo(2);
    }

    @Test
    void theHostsQueueStaysEmpty() {
        assertThat(drain(host)).isEmpty();
        assertThat(drain(manager)).containsExactly(claim);
    }

    @Test
    void aDrainWithdrawsWhatTheHostHasClaimedAndGoesOn() {
        ResourceClaim next = manager.newResourceClaim("default", "1", "b", false, false);
        manager.markDestructableLater(next);
        barrier.fire();

        host.incrementClaimantCount(claim);

        assertThat(manager.isDestructable(claim)).isFalse();
        assertThat(drain(manager)).containsExactly(next);
        host.decrementClaimantCount(claim);
        assertThat(drain(manager)).isEmpty();
    }

    @Test
    void releasingWhatTheHostClaimedDoesNotReviveTheOldMark() {
        host.incrementClaimantCount(claim);

        manager.decrementClaimantCount(claim);

        assertThat(drain(manager)).isEmpty();
    }

    @Test
    void aNewMarkNeedsANewBarrierBecauseTheHostMayHaveUsedTheClaim() {
        host.incrementClaimantCount(claim);
        host.decrementClaimantCount(claim);

        manager.markDestructableLater(claim);

        assertThat(drain(manager)).isEmpty();
        barrier.fire();
        assertThat(drain(manager)).containsExactly(claim);
    }

    @Test
    void noTailIsEverOfferedForTruncation() {
        ContentClaim tail = new StandardContentClaim(claim, 100);
        List<ContentClaim> tails = new ArrayList<>();

        manager.incrementTruncationReferenceCount(tail);
        assertThat(manager.getTruncationReferenceCount(tail)).isZero();
        assertThat(manager.decrementTruncationReferenceCount(tail)).isZero();
        manager.markTruncatable(tail);
        manager.drainTruncatableClaims(tails, 10);

        assertThat(tails).isEmpty();
    }

    private static List<ResourceClaim> drain(ResourceClaimManager from) {
        List<ResourceClaim> drained = new ArrayList<>();
        from.drainDestructableClaims(drained, 1);
        return drained;
    }
}
