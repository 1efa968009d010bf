package io.claimmanager.reclaim;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import io.claimmanager.disk.Disk;
import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.sync.SegmentTail;
import io.claimmanager.usage.LiveRanges;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Ranges.Range;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.controller.repository.claim.ResourceClaim;

/**
 * Gives back the dead ranges of one container's live segments. It collects what the recorded FlowFiles need, narrows
 * each segment to that so that nothing else can be read or replayed, waits for the barrier to settle the drops, marks
 * the segment, and only then punches. One thread runs it.
 */
final class Trimmer {

    static final Duration INTERVAL = Duration.ofSeconds(1);

    /** Most segments that lose a FlowFile lose the rest soon after, and are then deleted whole. */
    private static final long GRACE_MILLIS = 5_000;

    private static final int SEGMENTS_PER_STEP = 128;
    private static final long LEAST_GAIN = 2L * Disk.BLOCK;

    /** A segment may keep up to this fraction of its live size in dead ranges. */
    private static final int TOLERATED_FRACTION = 16;

    private record Candidate(Usage usage, SegmentAddress address, long additions, boolean givenUp) {}

    private record Narrowed(Usage usage, SegmentAddress address, Ranges live, long transaction, boolean marked) {

        Ranges kept() {
            return requireNonNull(usage.kept());
        }

        /**
         * Says whether the marker shows that a recorded FlowFile is a hole already. A restart knows that by a listed
         * gap that is all zeros, so the list must not get ahead of the holes.
         */
        boolean isListedLast() {
            return marked && !live.within(kept()).equals(live);
        }
    }

    private final Depot depot;
    private final Holes holes;
    private final LiveRanges liveRanges;
    private final Barrier barrier;
    private final ReclaimContext context;
    private final Set<Usage> changed;
    private final Map<Usage, Long> changedSince = new HashMap<>();

    Trimmer(Depot depot, Holes holes, LiveRanges liveRanges, Barrier barrier, ReclaimContext context) {
        this.depot = depot;
        this.holes = holes;
        this.liveRanges = liveRanges;
        this.barrier = barrier;
        this.context = context;
        this.changed = context.usages().changed(depot.container().name());
    }

    int step() throws IOException {
        if (!depot.holes()) {
            changed.clear();
        }
        if (!context.rule().isOpen()) {
            return 0;
        }
        Map<ResourceClaim, Candidate> candidates = candidates();
        Map<ResourceClaim, Ranges> live = liveRanges.of(candidates.keySet());
        List<Narrowed> narrowed = new ArrayList<>();
        int done = 0;
        try {
            for (Candidate candidate : candidates.values()) {
                Ranges ranges = live.get(candidate.usage.claim());
                if (ranges != null && examine(candidate, ranges, narrowed)) {
                    done++;
                } else {
                    retry(candidate.usage);
                }
            }
            if (!narrowed.isEmpty()) {
                barrier.settle();
                // The marked go first: a new marker may need the room that their holes give.
                done -= markAndPunch(narrowed.stream().filter(Narrowed::marked).toList());
                done -= markAndPunch(
                        narrowed.stream().filter(not(Narrowed::marked)).toList());
            }
        } catch (IOException | RuntimeException e) {
            candidates.values().forEach(candidate -> retry(candidate.usage));
            throw e;
        }
        return candidates.size() < SEGMENTS_PER_STEP ? 0 : done;
    }

    /** Returns how many are left to try again later. */
    private int markAndPunch(List<Narrowed> narrowed) throws IOException {
        Map<SegmentAddress, Ranges> kept = new LinkedHashMap<>();
        narrowed.stream()
                .filter(segment -> !segment.isListedLast())
                .forEach(segment -> kept.put(segment.address, segment.kept()));
        if (!kept.isEmpty()) {
            holes.mark(depot.container(), kept);
        }
        int left = 0;
        for (Narrowed segment : narrowed) {
            if (!punch(segment)) {
                retry(segment.usage);
                left++;
            }
        }
        return left;
    }

    private Map<ResourceClaim, Candidate> candidates() throws IOException {
        Map<ResourceClaim, Candidate> candidates = new LinkedHashMap<>();
        depot.policy().deadRangesToGiveUp(SEGMENTS_PER_STEP).forEach(usage -> add(usage, true, candidates));
        long now = context.clock().millis();
        long grace = depot.space().isShort() ? 0 : GRACE_MILLIS;
        changed.removeIf(usage -> context.usages().find(usage.claim()) != usage);
        changedSince.keySet().retainAll(changed);
        for (Usage usage : changed) {
            boolean due = usage.isAllocationAssumed()
                    || Math.abs(now - changedSince.computeIfAbsent(usage, first -> now)) >= grace;
            if (due && candidates.size() < SEGMENTS_PER_STEP && context.rule().isAccountedFor(usage)) {
                add(usage, false, candidates);
            }
        }
        return candidates;
    }

    private void add(Usage usage, boolean givenUp, Map<ResourceClaim, Candidate> candidates) {
        SegmentAddress address = SegmentAddress.of(usage.claim());
        changed.remove(usage); // first, so that a drop from now on brings it back
        changedSince.remove(usage);
        if (address != null) {
            candidates.putIfAbsent(usage.claim(), new Candidate(usage, address, usage.additions(), givenUp));
        }
    }

    /** Leaves a segment alone, keeps its dead ranges as archive, or narrows it. Returns false to try again later. */
    private boolean examine(Candidate candidate, Ranges live, List<Narrowed> narrowed) throws IOException {
        Usage usage = candidate.usage;
        synchronized (context.locks().of(usage.claim())) {
            depot.policy().forgetDeadRanges(candidate.address);
            Disk.Status status =
                    depot.container().disk().status(depot.container().active(candidate.address));
            if (status == null || usage.references() == 0) {
                return true;
            }
            usage.setSize(status.size());
            long liveBytes = live.blockBytes(status.size());
            long gain = usage.bytesOnDisk() - liveBytes;
            if (!usage.isAllocationAssumed() && gain < Math.max(LEAST_GAIN, liveBytes / TOLERATED_FRACTION)) {
                return true;
            }
            if (!candidate.givenUp && usage.kept() == null && depot.policy().keeps(candidate.address)) {
                depot.policy().keepDeadRanges(candidate.address, usage, gain);
                return true;
            }
            long transaction = context.rule().narrow(usage, live, candidate.additions);
            boolean marked = holes.isMarked(candidate.address);
            return transaction != Long.MAX_VALUE
                    && narrowed.add(new Narrowed(usage, candidate.address, live, transaction, marked));
        }
    }

    /** Returns false to try again later. */
    private boolean punch(Narrowed segment) {
        Usage usage = segment.usage;
        Path file = depot.container().active(segment.address);
        synchronized (context.locks().of(usage.claim())) {
            try {
                if (context.usages().find(usage.claim()) != usage) {
                    holes.unmark(depot.container(), segment.address); // deleted before it was marked
                    return true;
                }
                if (!context.rule().mayPunch(segment.transaction)
                        || context.handles().isBeingRead(usage.claim())) {
                    return false;
                }
                SegmentTail tail = usage.tail();
                if (tail != null) {
                    tail.sync(); // so that no later commit carries a checksum of what is punched
                }
                long before = usage.bytesOnDisk();
                for (Range gap : segment.live.gaps(usage.size())) {
                    if (!depot.container().disk().punchHole(file, gap.from(), gap.length())) {
                        return true;
                    }
                }
                if (segment.isListedLast()) {
                    depot.container().disk().sync(file);
                    holes.mark(depot.container(), Map.of(segment.address, segment.kept()));
                }
                usage.setAllocated(segment.live);
                context.tally().reclaimed(before - usage.bytesOnDisk());
                return true;
            } catch (IOException e) {
                context.tally().failed(file, e);
                return false;
            }
        }
    }

    private void retry(Usage usage) {
        changed.add(usage);
    }
}
