package io.claimmanager.flowfile;

import io.claimmanager.journal.RecordedState;
import io.claimmanager.status.NodeStatus.Holding;
import io.claimmanager.usage.LiveRanges;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Ranges.Range;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.nifi.controller.repository.ResourceClaimReference;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.flowfile.attributes.CoreAttributes;
import org.jspecify.annotations.Nullable;

/** Answers who refers to content, from the FlowFiles in memory and the tallies of the swap files. */
public final class References implements LiveRanges {

    private final RecordedState recorded;
    private final SwapDirectory swapDirectory;
    private final Map<String, SwapFile> swapFiles = new ConcurrentHashMap<>();

    public References(RecordedState recorded, SwapDirectory swapDirectory) {
        this.recorded = recorded;
        this.swapDirectory = swapDirectory;
    }

    public RecordedState recorded() {
        return recorded;
    }

    public SwapDirectory swapDirectory() {
        return swapDirectory;
    }

    public Collection<SwapFile> swapFiles() {
        return Collections.unmodifiableCollection(swapFiles.values());
    }

    /** Returns the tally that this one replaces. */
    public @Nullable SwapFile add(SwapFile file) {
        return swapFiles.put(RecordedState.swapKey(file.path().toString()), file);
    }

    @Nullable
    SwapFile removeSwapFile(String location) {
        return swapFiles.remove(RecordedState.swapKey(location));
    }

    /** Returns how many FlowFiles refer to each segment. */
    public Map<ResourceClaim, Integer> counts() {
        Map<ResourceClaim, Integer> counts = new HashMap<>();
        for (SerializedRepositoryRecord record : recorded.flowFiles()) {
            if (record.getContentClaim() != null) {
                counts.merge(record.getContentClaim().getResourceClaim(), 1, Integer::sum);
            }
        }
        swapFiles.values().forEach(file -> file.references().forEach((key, n) -> counts.merge(key, n, Integer::sum)));
        return counts;
    }

    @Override
    public Map<ResourceClaim, Ranges> of(Set<ResourceClaim> segments) {
        Set<ResourceClaim> unsure = new HashSet<>();
        Map<ResourceClaim, Ranges> live = collect(segments, unsure);
        unsure.forEach(live::remove);
        return live;
    }

    @Override
    public Map<ResourceClaim, Ranges> atLeast(Set<ResourceClaim> segments) {
        return collect(segments, new HashSet<>());
    }

    private Map<ResourceClaim, Ranges> collect(Set<ResourceClaim> segments, Set<ResourceClaim> unsure) {
        if (segments.isEmpty()) {
            return new HashMap<>();
        }
        Map<ResourceClaim, Ranges.Builder> builders = new HashMap<>();
        segments.forEach(segment -> builders.put(segment, new Ranges.Builder()));
        for (SerializedRepositoryRecord record : recorded.flowFiles()) {
            ContentClaim claim = record.getContentClaim();
            Ranges.Builder builder = claim == null ? null : builders.get(claim.getResourceClaim());
            if (builder != null) {
                builder.add(Range.of(record.getFlowFileRecord()));
            }
        }
        for (SwapFile file : swapFiles.values()) {
            if (file.references().keySet().stream().anyMatch(segments::contains)) {
                try {
                    file.ranges(swapDirectory)
                            .forEach(
                                    (segment, ranges) -> builders.computeIfPresent(segment, (key, b) -> b.add(ranges)));
                } catch (IOException unreadable) {
                    unsure.addAll(file.references().keySet());
                }
            }
        }
        Map<ResourceClaim, Ranges> live = new HashMap<>();
        builders.forEach((segment, builder) -> live.put(segment, builder.build()));
        return live;
    }

    /** Returns what each connection's FlowFiles keep on disk. */
    public Map<String, Holding> holdings() {
        Map<String, Tally> tallies = new HashMap<>();
        for (SerializedRepositoryRecord record : recorded.flowFiles()) {
            Tally tally = tallies.computeIfAbsent(record.getQueueIdentifier(), queue -> new Tally());
            tally.flowFiles++;
            if (record.getContentClaim() != null) {
                tally.of(record.getContentClaim().getResourceClaim()).add(Range.of(record.getFlowFileRecord()));
            }
        }
        for (SwapFile file : swapFiles.values()) {
            Tally tally = tallies.computeIfAbsent(SwapDirectory.queue(file.path()), queue -> new Tally());
            tally.flowFiles += file.flowFiles();
            try {
                file.ranges(swapDirectory)
                        .forEach((segment, ranges) -> tally.of(segment).add(ranges));
            } catch (IOException swappedInMeanwhile) {
                tally.flowFiles -= file.flowFiles();
            }
        }
        Map<String, Holding> holdings = new HashMap<>();
        tallies.forEach((queue, tally) -> holdings.put(String.valueOf(queue), tally.holding()));
        return holdings;
    }

    /** Returns the FlowFiles in memory, and the swap files, that refer to each of the segments. */
    public Map<ResourceClaim, Set<ResourceClaimReference>> find(Set<ResourceClaim> segments) {
        Map<ResourceClaim, Set<ResourceClaimReference>> found = new HashMap<>();
        for (SerializedRepositoryRecord record : recorded.flowFiles()) {
            ContentClaim claim = record.getContentClaim();
            if (claim != null && segments.contains(claim.getResourceClaim())) {
                String uuid = record.getFlowFileRecord().getAttribute(CoreAttributes.UUID.key());
                found.computeIfAbsent(claim.getResourceClaim(), key -> new HashSet<>())
                        .add(new Reference(record.getQueueIdentifier(), uuid, null));
            }
        }
        for (SwapFile file : swapFiles.values()) {
            Reference reference = new Reference(
                    SwapDirectory.queue(file.path()), null, file.path().toString());
            file.references().keySet().stream()
                    .filter(segments::contains)
                    .forEach(segment -> found.computeIfAbsent(segment, key -> new HashSet<>())
                            .add(reference));
        }
        return found;
    }

    private static final class Tally {
        private final Map<ResourceClaim, Ranges.Builder> segments = new HashMap<>();
        private long flowFiles;

        Ranges.Builder of(ResourceClaim segment) {
            return segments.computeIfAbsent(segment, key -> new Ranges.Builder());
        }

        Holding holding() {
            long bytes = segments.values().stream()
                    .map(Ranges.Builder::build)
                    .mapToLong(ranges -> ranges.blockBytes(ranges.end()))
                    .sum();
            return new Holding(flowFiles, bytes);
        }
    }
}
