package io.claimmanager.offline;

import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.offline.Report.Damage;
import io.claimmanager.offline.Report.Queue;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Ranges.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.flowfile.attributes.CoreAttributes;
import org.jspecify.annotations.Nullable;

/** Checks FlowFiles against the files on disk, a batch at a time. It keeps nothing for a FlowFile that is whole. */
final class Census {
    private final Containers containers;
    private final Map<String, Inventory> inventories;
    private final Map<String, Tally> queues = new HashMap<>();
    private final Set<String> containersInUse = new HashSet<>();
    private final List<Damage> damaged = new ArrayList<>();

    Census(Containers containers, Map<String, Inventory> inventories) {
        this.containers = containers;
        this.inventories = inventories;
    }

    void addQueued(String queue, Collection<FlowFileRecord> flowFiles) throws IOException {
        Tally tally = tally(queue);
        tally.flowFiles += flowFiles.size();
        Map<ResourceClaim, List<FlowFileRecord>> byFile = flowFiles.stream()
                .filter(flowFile -> flowFile.getContentClaim() != null)
                .collect(Collectors.groupingBy(
                        flowFile -> flowFile.getContentClaim().getResourceClaim()));
        for (Map.Entry<ResourceClaim, List<FlowFileRecord>> file : byFile.entrySet()) {
            add(queue, tally, file.getKey(), file.getValue());
        }
    }

    void addSwapped(String queue, Collection<FlowFileRecord> flowFiles) throws IOException {
        addQueued(queue, flowFiles);
        tally(queue).swapped += flowFiles.size();
    }

    Map<SegmentAddress, Ranges> live() {
        Map<SegmentAddress, Ranges.Builder> live = new HashMap<>();
        for (Tally tally : queues.values()) {
            tally.segments.forEach((segment, ranges) ->
                    live.computeIfAbsent(segment, key -> new Ranges.Builder()).add(ranges.build()));
        }
        Map<SegmentAddress, Ranges> built = HashMap.newHashMap(live.size());
        live.forEach((segment, ranges) -> built.put(segment, ranges.build()));
        return built;
    }

    Set<String> containersInUse() {
        return containersInUse;
    }

    List<Damage> damaged() {
        return damaged.stream()
                .sorted(Comparator.comparing(Damage::path).thenComparingLong(Damage::neededLength))
                .toList();
    }

    /** Returns the connections, those that hold the most disk first. */
    List<Queue> queues() {
        List<Queue> found = new ArrayList<>();
        queues.forEach((id, tally) -> {
            long held = 0;
            for (Map.Entry<SegmentAddress, Ranges.Builder> segment : tally.segments.entrySet()) {
                Inventory inventory = inventories.get(segment.getKey().container());
                held += inventory == null
                        ? 0
                        : inventory.taken(segment.getKey(), segment.getValue().build());
            }
            found.add(new Queue(id, tally.flowFiles, tally.swapped, tally.contentBytes, held));
        });
        found.sort(Comparator.comparingLong(Queue::heldBytes)
                .thenComparingLong(Queue::contentBytes)
                .reversed()
                .thenComparing(Queue::id));
        return found;
    }

    private void add(String queue, Tally tally, ResourceClaim file, List<FlowFileRecord> flowFiles) throws IOException {
        containersInUse.add(file.getContainer());
        SegmentAddress segment = SegmentAddress.of(file);
        Inventory inventory = inventories.get(file.getContainer());
        Long length = segment == null || inventory == null ? null : inventory.length(segment);
        Ranges.Builder builder = new Ranges.Builder();
        flowFiles.forEach(flowFile -> builder.add(Range.of(flowFile)));
        Ranges ranges = builder.build();
        Ranges intact = segment == null || inventory == null ? null : inventory.intact(segment, ranges);
        for (FlowFileRecord flowFile : flowFiles) {
            Range range = Range.of(flowFile);
            tally.contentBytes += flowFile.getSize();
            Long available = intact == null || intact.contains(range) ? length : null;
            if (range.length() > 0 && (available == null || available < range.to())) {
                damaged.add(damage(queue, flowFile, range.to(), available));
            }
        }
        if (segment != null) {
            tally.segments.computeIfAbsent(segment, key -> new Ranges.Builder()).add(ranges);
        }
    }

    private Damage damage(String queue, FlowFileRecord flowFile, long needed, @Nullable Long length) {
        ResourceClaim file = flowFile.getContentClaim().getResourceClaim();
        Container container = containers.find(file.getContainer());
        return new Damage(
                flowFile.getAttribute(CoreAttributes.UUID.key()),
                flowFile.getAttribute(CoreAttributes.FILENAME.key()),
                queue,
                container == null
                        ? String.join("/", file.getContainer(), file.getSection(), file.getId())
                        : container.active(file).toString(),
                needed,
                length);
    }

    private Tally tally(String queue) {
        return queues.computeIfAbsent(queue, key -> new Tally());
    }

    private static final class Tally {
        private final Map<SegmentAddress, Ranges.Builder> segments = new HashMap<>();
        private long flowFiles;
        private long swapped;
        private long contentBytes;
    }
}
