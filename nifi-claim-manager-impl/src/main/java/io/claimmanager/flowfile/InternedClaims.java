package io.claimmanager.flowfile;

import java.util.function.UnaryOperator;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;

/**
 * The manager that NiFi's deserialisers are given. They only look up and make claims. This one has the real manager
 * make them, and answers with one object for each segment, because NiFi locks its counts on that object.
 */
public final class InternedClaims extends StandardResourceClaimManager {

    private final ResourceClaimManager maker;
    private final UnaryOperator<ResourceClaim> intern;

    public InternedClaims(ResourceClaimManager maker, UnaryOperator<ResourceClaim> intern) {
        this.maker = maker;
        this.intern = intern;
    }

    @Override
    public ResourceClaim newResourceClaim(
            String container, String section, String id, boolean lossTolerant, boolean writable) {
        return intern.apply(maker.newResourceClaim(container, section, id, lossTolerant, false));
    }
}
