package io.claimmanager.crash;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What may be in the queues after a crash. It knows the commits since the last start only as a caller does: what each
 * took and left, when it was called, and when it returned.
 *
 * <p>A set of commits is a prefix if, with each commit, it has every commit that returned before that one was called,
 * and the commits that made what it took. A commit that threw never returned, so it may or may not be there.
 */
final class Model {

    /** One state of one FlowFile. Every commit gives new versions to the FlowFiles that it keeps. */
    record Item(long version, String queue) {
        @Override
        public String toString() {
            return queue + version;
        }
    }

    /** How a node went down. */
    enum Crash {
        KILL,
        POWER_CUT
    }

    /** One call to commit. One that takes and leaves nothing stands for a barrier. */
    static final class Commit {
        final List<String> actions = new ArrayList<>();
        final Set<Item> takes = new HashSet<>();
        final Set<Item> leaves = new HashSet<>();
        boolean durableOnReturn;
        private long called;
        private long returned = NEVER;

        @Override
        public String toString() {
            String end = returned == NEVER ? "threw" : Long.toString(returned);
            return "%d..%s %s%s %s -> %s"
                    .formatted(called, end, durableOnReturn ? "durable " : "", actions, takes, leaves);
        }
    }

    private static final long NEVER = Long.MAX_VALUE;

    private final List<Commit> commits = new ArrayList<>();
    private Set<Item> atStart = Set.of();
    private long tick;

    synchronized void calling(Commit commit) {
        commit.called = tick++;
        commits.add(commit);
    }

    synchronized void returned(Commit commit) {
        commit.returned = tick++;
    }

    /**
     * Checks the queues that a node started with, and takes them as durable from now on. Returns how many commits that
     * had returned were undone.
     */
    synchronized int recovered(Set<Item> found, Crash worst) {
        List<Commit> tooShort = null;
        for (int last = commits.size() - 1; last >= -1; last--) {
            for (Set<Commit> prefix : prefixesEndingAt(last)) {
                if (!leadsTo(prefix, found)) {
                    continue;
                }
                List<Commit> undone = commits.stream()
                        .filter(commit -> commit.returned != NEVER && !prefix.contains(commit))
                        .toList();
                List<Commit> lost = undone.stream()
                        .filter(commit -> commit.durableOnReturn || worst == Crash.KILL)
                        .toList();
                if (lost.isEmpty()) {
                    atStart = found;
                    commits.clear();
                    return undone.size();
                }
                tooShort = tooShort == null ? lost : tooShort;
            }
        }
        String evidence = "after a %s%nfound %s%nstarted with %s%n%s"
                .formatted(
                        worst,
                        found,
                        atStart,
                        String.join("\n", commits.stream().map(Commit::toString).toList()));
        throw tooShort == null
                ? new Violation(Violation.Kind.NOT_A_PREFIX, evidence)
                : new Violation(Violation.Kind.LOST_COMMIT, tooShort.getFirst() + " is gone " + evidence);
    }

    /** Returns the candidates whose last call is this one: they differ in the commits that overlapped it. */
    private List<Set<Commit>> prefixesEndingAt(int last) {
        Set<Commit> certain = new HashSet<>();
        List<Commit> overlapping = new ArrayList<>();
        for (Commit commit : commits.subList(0, last + 1)) {
            boolean before = commit == commits.get(last) || commit.returned < commits.get(last).called;
            (before ? certain : overlapping).add(commit);
        }
        List<Set<Commit>> prefixes = new ArrayList<>();
        for (int choice = (1 << overlapping.size()) - 1; choice >= 0; choice--) {
            int bits = choice;
            Set<Commit> prefix = new HashSet<>(certain);
            IntStream.range(0, overlapping.size())
                    .filter(i -> (bits >> i & 1) == 1)
                    .forEach(i -> prefix.add(overlapping.get(i)));
            prefixes.add(prefix);
        }
        return prefixes;
    }

    private boolean leadsTo(Set<Commit> prefix, Set<Item> found) {
        Set<Item> state = new HashSet<>(atStart);
        for (Commit commit : commits) {
            if (prefix.contains(commit)) {
                if (!state.containsAll(commit.takes)) {
                    return false;
                }
                state.removeAll(commit.takes);
                state.addAll(commit.leaves);
            }
        }
        return state.equals(found);
    }
}
