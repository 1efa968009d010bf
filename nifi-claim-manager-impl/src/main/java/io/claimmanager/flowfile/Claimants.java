package io.claimmanager.flowfile;

import io.claimmanager.journal.Records;
import io.claimmanager.status.Alerts;
import io.claimmanager.usage.Usage;
import io.claimmanager.usage.Usages;
import org.apache.nifi.controller.repository.RepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.jspecify.annotations.Nullable;

/** Lowers the claimant counts as NiFi expects of a FlowFile repository, and ends the holds that a commit explains. */
public record Claimants(ResourceClaimManager manager, Usages usages, Alerts alerts) {

    void committed(RepositoryRecord record) {
        Records.Effect effect = Records.effect(record.getType());
        if (effect != Records.Effect.NONE && record.getCurrent() != null) {
            if (effect == Records.Effect.REMOVE) {
                release(record.getCurrentClaim());
            } else {
                endHold(record.getCurrentClaim());
            }
            if (record.isContentModified() && !isRetried(record, effect)) {
                release(record.getOriginalClaim());
            }
        }
        if (record.getTransientClaims() != null) {
            for (ContentClaim claim : record.getTransientClaims()) {
                review(endHold(claim));
            }
        }
    }

    @Nullable
    Usage endHold(@Nullable ContentClaim claim) {
        Usage usage = claim == null ? null : usages.find(claim.getResourceClaim());
        if (claim != null && usage != null) {
            usage.endHold(claim);
        }
        return usage;
    }

    /** A retried relationship puts the original content back, and still calls it modified. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isRetried(RepositoryRecord record, Records.Effect effect) {
        return effect == Records.Effect.STORE && record.getOriginalClaim() == record.getCurrentClaim();
    }

    private void release(@Nullable ContentClaim claim) {
        if (claim == null) {
            return;
        }
        if (manager.decrementClaimantCount(claim.getResourceClaim()) < 0) {
            alerts.error(
                    "negative count",
                    "NiFi released " + claim.getResourceClaim() + " more often than it claimed it. Nothing is lost:"
                            + " the file stays for as long as a recorded FlowFile refers to it. If this recurs, look"
                            + " in the log for a failed commit or load-balancing transfer just before.");
        }
        review(endHold(claim));
    }

    private void review(@Nullable Usage usage) {
        if (usage != null) {
            usages.review(usage);
        }
    }
}
