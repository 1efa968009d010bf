package io.claimmanager.claim;

import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/** A claim of a manager that stands alone. It equals any claim with the same container, section and id. */
final class OwnClaim implements ResourceClaim {

    private final Ledger ledger;
    private final String container;
    private final String section;
    private final String id;
    private final boolean lossTolerant;
    private final int hash;
    private volatile boolean writable;

    OwnClaim(Ledger ledger, String container, String section, String id, boolean lossTolerant, boolean writable) {
        this.ledger = ledger;
        this.container = container;
        this.section = section;
        this.id = id;
        this.lossTolerant = lossTolerant;
        this.writable = writable;
        // Must be the value that NiFi's claims have, since theirs compare hashes in equals().
        this.hash = 17 + 19 * (container.hashCode() + section.hashCode() + id.hashCode());
    }

    void freeze() {
        writable = false;
    }

    @Override
    public String getContainer() {
        return container;
    }

    @Override
    public String getSection() {
        return section;
    }

    @Override
    public String getId() {
        return id;
    }

    @Override
    public boolean isLossTolerant() {
        return lossTolerant;
    }

    @Override
    public boolean isWritable() {
        return writable;
    }

    @Override
    public boolean isInUse() {
        return writable || ledger.count(this) > 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResourceClaim claim
                && hash == claim.hashCode()
                && id.equals(claim.getId())
                && section.equals(claim.getSection())
                && container.equals(claim.getContainer());
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return container + "/" + section + "/" + id;
    }
}
