package io.claimmanager.claim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.junit.jupiter.api.Test;

class CountContractTest extends ManagerContract {

    @Test
    void aNewClaimCarriesItsNameAndIsInUseWhileWritable() {
        ResourceClaim claim = manager.newResourceClaim("fast", "7", "a", true);

        assertThat(claim)
                .extracting(ResourceClaim::getContainer, ResourceClaim::getSection, ResourceClaim::getId)
                .containsExactly("fast", "7", "a");
        assertThat(claim.isLossTolerant()).isTrue();
        assertThat(claim.isWritable()).isTrue();
        assertThat(claim.isInUse()).isTrue();

        manager.freeze(claim);
        assertThat(claim.isWritable()).isFalse();
        assertThat(claim.isInUse()).isFalse();
    }

    @Test
    void claimsEqualNifisOwnInBothDirections() {
        ResourceClaim theirs = new StandardResourceClaimManager().newResourceClaim("default", "1", "a", true, true);

        assertThat(frozen("a")).isEqualTo(theirs).hasSameHashCodeAs(theirs);
        assertThat(theirs).isEqualTo(frozen("a"));
        assertThat(manager.newResourceClaim("1", "default", "a", false)).isNotEqualTo(theirs);
    }

    @Test
    void equalClaimsShareOneCount() {
        assertThat(manager.incrementClaimantCount(frozen("a"), true)).isEqualTo(1);
        assertThat(manager.incrementClaimantCount(frozen("a"))).isEqualTo(2);
        assertThat(manager.decrementClaimantCount(frozen("a"))).isEqualTo(1);
        assertThat(manager.getClaimantCount(frozen("a"))).isEqualTo(1);
        assertThat(frozen("a").isInUse()).isTrue();
        assertThat(manager.getClaimantCount(frozen("b"))).isZero();
    }

    @Test
    void aClaimIsFoundFromItsFirstIncrementUntilItIsFrozenAndFree() {
        ResourceClaim claim = writable("a");
        assertThat(manager.getResourceClaim("default", "1", "a")).isNull();

        manager.incrementClaimantCount(claim);
        manager.decrementClaimantCount(claim);
        assertThat(manager.getResourceClaim("default", "1", "a")).isSameAs(claim);

        manager.freeze(claim);
        assertThat(manager.getResourceClaim("default", "1", "a")).isNull();
    }

    @Test
    void aNullClaimIsIgnored() {
        manager.freeze(null);
        manager.markDestructable(null);
        manager.markDestructableLater(null);

        assertThat(manager.incrementClaimantCount(null)).isZero();
        assertThat(manager.decrementClaimantCount(null)).isZero();
        assertThat(manager.getClaimantCount(null)).isZero();
        assertThat(manager.isAwaitingSync(null)).isFalse();
        assertThat(manager.isDestructable(null)).isFalse();
        assertThat(barrier.pendingRequests()).isZero();
    }

    @Test
    void aDecrementTooManyIsCountedAndReleasesNothing() {
        ResourceClaim open = writable("open");
        manager.incrementClaimantCount(open);
        manager.decrementClaimantCount(open);
        ResourceClaim queued = destructable("queued");

        assertThat(manager.decrementClaimantCount(open)).isEqualTo(-1);
        assertThat(manager.decrementClaimantCount(queued)).isEqualTo(-1);

        assertThat(manager.statistics().underflows()).isEqualTo(2);
        assertThat(drain()).isEmpty();
    }

    @Test
    void aClaimOfAnotherKindOfManagerCannotBeFrozen() {
        ManagerForm other = form == ManagerForm.STANDALONE ? ManagerForm.ON_HOST_LEDGER : ManagerForm.STANDALONE;
        ResourceClaim foreign = other.create(barrier).newResourceClaim("default", "1", "a", false);

        assertThatIllegalArgumentException().isThrownBy(() -> manager.freeze(foreign));
        assertThat(foreign.isWritable()).isTrue();
    }
}
