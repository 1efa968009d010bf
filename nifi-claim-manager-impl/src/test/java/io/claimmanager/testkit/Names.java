package io.claimmanager.testkit;

import io.claimmanager.testkit.Inode.Slot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * The changes of name that have not reached the platter. Each is atomic, and they arrive in any order, except that one
 * brings with it the earlier changes to the same names. A move is durable once either of its directories is synced.
 */
final class Names {

    private List<Change> pending = new ArrayList<>();

    /** A creation has no {@code from}, and a deletion no {@code to}. */
    private record Change(Inode inode, Slot from, Slot to) {
        boolean touches(Inode directory) {
            return (from != null && from.directory() == directory) || (to != null && to.directory() == directory);
        }
    }

    /** Gives an inode a new name, or none. Returns the inode that it displaced, if any. */
    Inode place(Inode inode, Slot to) {
        pending.add(new Change(inode, inode.slot, to));
        if (inode.slot != null) {
            inode.slot.directory().entries.remove(inode.slot.name());
        }
        inode.slot = to;
        Inode displaced = to == null ? null : to.directory().entries.put(to.name(), inode);
        if (displaced != null) {
            displaced.slot = null;
        }
        return displaced;
    }

    void sync(Inode directory) {
        persist(change -> change.touches(directory));
    }

    /** Keeps the changes for which the coin says so, and forgets the rest. */
    void settle(BooleanSupplier coin) {
        persist(change -> coin.getAsBoolean());
        pending.clear();
    }

    private void persist(Predicate<Change> wanted) {
        BitSet chosen = withWhatTheyNeed(wanted);
        List<Change> left = new ArrayList<>();
        for (int i = 0; i < pending.size(); i++) {
            Change change = pending.get(i);
            if (!chosen.get(i)) {
                left.add(change);
                continue;
            }
            if (change.from() != null) {
                change.from().directory().durableEntries.remove(change.from().name());
            }
            if (change.to() != null) {
                change.to().directory().durableEntries.put(change.to().name(), change.inode());
            }
        }
        pending = left;
    }

    private BitSet withWhatTheyNeed(Predicate<Change> wanted) {
        BitSet chosen = new BitSet();
        Set<Slot> slots = new HashSet<>();
        Set<Inode> removed = new HashSet<>();
        for (int i = pending.size() - 1; i >= 0; i--) {
            Change change = pending.get(i);
            boolean emptiesRemovedDirectory =
                    change.from() != null && removed.contains(change.from().directory());
            if (wanted.test(change)
                    || emptiesRemovedDirectory
                    || slots.contains(change.from())
                    || slots.contains(change.to())) {
                chosen.set(i);
                slots.add(change.from());
                slots.add(change.to());
                slots.remove(null);
                if (change.to() == null) {
                    removed.add(change.inode());
                }
            }
        }
        return chosen;
    }
}
