package io.claimmanager.benchmarks.manager;

import io.claimmanager.api.ImmediateBarrier;
import io.claimmanager.claim.GatedClaimManager;
import java.util.stream.IntStream;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;

/** The managers that are compared. Ours get a barrier that costs nothing, since NiFi's has none. */
public enum Contender {
    STOCK,
    STANDALONE,
    ON_LEDGER;

    ResourceClaimManager create() {
        return switch (this) {
            case STOCK -> new StandardResourceClaimManager();
            case STANDALONE -> GatedClaimManager.standalone(new ImmediateBarrier());
            case ON_LEDGER -> GatedClaimManager.onLedger(new StandardResourceClaimManager(), new ImmediateBarrier());
        };
    }

    /** Returns frozen claims, named as a content repository names them. */
    static ResourceClaim[] claims(ResourceClaimManager manager, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> manager.newResourceClaim(
                        "default", String.valueOf(i % 1024), (1_800_000_000_000L + 7L * i) + "-" + i, false, false))
                .toArray(ResourceClaim[]::new);
    }
}
