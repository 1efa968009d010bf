package io.claimmanager.claim;

import io.claimmanager.api.ClaimManager;
import io.claimmanager.api.SyncBarrier;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;

/** The two forms of the manager, which keep the same contract. */
enum ManagerForm {
    STANDALONE,
    ON_HOST_LEDGER;

    ClaimManager create(SyncBarrier barrier) {
        return switch (this) {
            case STANDALONE -> GatedClaimManager.standalone(barrier);
            case ON_HOST_LEDGER -> GatedClaimManager.onLedger(new StandardResourceClaimManager(), barrier);
        };
    }
}
