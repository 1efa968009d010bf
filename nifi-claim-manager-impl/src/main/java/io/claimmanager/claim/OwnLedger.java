package io.claimmanager.claim;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The counts of a manager that stands alone.
 *
 * <p>A claim gets an account at its first increment. The account closes when the claim is frozen and its count is
 * zero, in the same compare-and-set that takes it there, and never reopens. An increment that meets a closed account
 * replaces it. So no count is lost, even between equal claims that are different objects, and no lock is needed.
 */
final class OwnLedger implements Ledger {

    private static final Logger LOG = LoggerFactory.getLogger(OwnLedger.class);
    private static final int CLOSED = Integer.MIN_VALUE;

    private final ConcurrentMap<ResourceClaim, Account> accounts = new ConcurrentHashMap<>();

    @Override
    public ResourceClaim newClaim(String container, String section, String id, boolean lossTolerant, boolean writable) {
        return new OwnClaim(this, container, section, id, lossTolerant, writable);
    }

    @Override
    public @Nullable ResourceClaim find(String container, String section, String id) {
        Account account = accounts.get(newClaim(container, section, id, false, false));
        return account == null || account.get() == CLOSED ? null : account.claim;
    }

    @Override
    public int count(ResourceClaim claim) {
        Account account = accounts.get(claim);
        int count = account == null ? CLOSED : account.get();
        return count == CLOSED ? 0 : count;
    }

    @Override
    public int increment(ResourceClaim claim) {
        while (true) {
            Account account = accounts.get(claim);
            if (account == null) {
                if (accounts.putIfAbsent(claim, new Account(claim)) == null) {
                    return 1;
                }
                continue;
            }
            int count = account.get();
            if (count == CLOSED) {
                accounts.remove(claim, account);
            } else if (account.compareAndSet(count, count + 1)) {
                return count + 1;
            }
        }
    }

    @Override
    public int decrement(ResourceClaim claim) {
        int count = subtractOne(claim);
        if (count < 0) {
            LOG.error(
                    "{} was released more often than it was claimed, so its count cannot be trusted."
                            + " Pair each decrement with one increment.",
                    claim);
        }
        return count;
    }

    private int subtractOne(ResourceClaim claim) {
        while (true) {
            Account account = accounts.get(claim);
            int count = account == null ? CLOSED : account.get();
            if (account == null || count == CLOSED) {
                return -1;
            }
            if (count == 1 && !claim.isWritable()) {
                if (close(account, 1)) {
                    return 0;
                }
            } else if (account.compareAndSet(count, count - 1)) {
                if (count == 1 && !claim.isWritable()) {
                    close(account, 0); // frozen meanwhile, by a thread that still saw a claimant
                }
                return count - 1;
            }
        }
    }

    @Override
    public void freeze(ResourceClaim claim) {
        if (!(claim instanceof OwnClaim own)) {
            throw new IllegalArgumentException("Cannot freeze " + claim + ", because another kind of manager made it");
        }
        own.freeze();
        Account account = accounts.get(claim);
        if (account != null) {
            close(account, 0);
        }
    }

    @Override
    public void clear() {
        accounts.clear();
    }

    private boolean close(Account account, int expectedCount) {
        boolean closed = account.compareAndSet(expectedCount, CLOSED);
        if (closed) {
            accounts.remove(account.claim, account);
        }
        return closed;
    }

    @SuppressWarnings("serial") // extends the counter only to save an object for each claim
    private static final class Account extends AtomicInteger {
        private final ResourceClaim claim;

        Account(ResourceClaim claim) {
            super(1);
            this.claim = claim;
        }
    }
}
