package io.claimmanager.usage;

import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.jspecify.annotations.Nullable;

/**
 * Content claims that gave up their count but may get it back. A stateless group does that to its output between an
 * invocation and its commit, however long that takes, so a count of zero does not mean dead. A hold ends when a commit
 * names that very object, or when nothing refers to it any more. Not thread-safe.
 */
final class Holds {

    private final Set<Hold> holds = new HashSet<>();

    void add(ContentClaim claim) {
        holds.add(new Hold(claim));
    }

    void remove(ContentClaim claim) {
        holds.remove(new Hold(claim));
    }

    boolean isEmpty() {
        for (Iterator<Hold> each = holds.iterator(); each.hasNext(); each.remove()) {
            if (!each.next().refersTo(null)) {
                return false;
            }
        }
        return true;
    }

    private static final class Hold extends WeakReference<ContentClaim> {
        private final int hash;

        Hold(ContentClaim claim) {
            super(claim);
            hash = System.identityHashCode(claim);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof Hold hold && !refersTo(null) && refersTo(hold.get()));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
