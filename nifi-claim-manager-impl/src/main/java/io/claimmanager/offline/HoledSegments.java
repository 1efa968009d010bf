package io.claimmanager.offline;

import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.References;
import io.claimmanager.flowfile.SwapFile;
import io.claimmanager.journal.RecordedState;
import io.claimmanager.journal.Records;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.layout.HoleLists;
import io.claimmanager.layout.HoleMarkers;
import io.claimmanager.sync.ParallelSyncs;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.sync.SyncState;
import io.claimmanager.usage.Ranges;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;

/**
 * One batch of holed segments on their way out: {@link #copy}, {@link #repoint}, a checkpoint, and {@link #delete}.
 * Until the last step both the originals and the copies are whole, so it does not matter which a FlowFile names.
 */
final class HoledSegments {
    private final Containers containers;
    private final References references;
    private final ResourceClaimManager claims;
    private final Progress progress;
    private final Map<ResourceClaim, CompactCopy> copies = new HashMap<>();
    private final List<SegmentAddress> batch = new ArrayList<>();

    HoledSegments(Containers containers, References references, ResourceClaimManager claims, Progress progress) {
        this.containers = containers;
        this.references = references;
        this.claims = claims;
        this.progress = progress;
    }

    static List<SegmentAddress> list(Containers containers) throws IOException {
        List<SegmentAddress> holed = new ArrayList<>();
        for (Container container : containers.all()) {
            holed.addAll(new HoleMarkers(container).list());
        }
        return holed;
    }

    /** Returns the live ranges of each of the segments, or throws if a swap file hides some. */
    static Map<ResourceClaim, Ranges> live(
            List<SegmentAddress> segments, References references, ResourceClaimManager claims) throws IOException {
        Set<ResourceClaim> wanted =
                segments.stream().map(segment -> segment.claim(claims)).collect(Collectors.toSet());
        for (SwapFile file : swapFilesOf(wanted, references)) {
            try {
                file.ranges(references.swapDirectory());
            } catch (IOException e) {
                throw unreadable(List.of(file.path()));
            }
        }
        return references.of(wanted);
    }

    static IOException unreadable(List<Path> swapFiles) {
        return new IOException(("These swap files cannot be read, so nobody can tell which content they need: %s."
                        + " Restore them from a backup, or delete them to give up their FlowFiles, and try again.")
                .formatted(swapFiles));
    }

    /** Makes durable copies of as many segments as leave the headroom free, and throws if that is none. */
    void copy(List<SegmentAddress> holed, long headroom) throws IOException {
        Map<ResourceClaim, Ranges> live = live(holed, references, claims);
        List<SyncState.Sync> syncs = new ArrayList<>();
        Set<Path> sections = new HashSet<>();
        String shortage = "";
        for (SegmentAddress segment : holed) {
            progress.update("Copying content files", batch.size(), holed.size());
            Container container = containers.get(segment.container());
            Disk disk = container.disk();
            Path original = container.locate(segment);
            Ranges wanted = live.getOrDefault(segment.claim(claims), Ranges.NONE);
            CompactCopy copy =
                    new CompactCopy(segment, wanted.within(new HoleLists(container).intact(segment, wanted)));
            if (original != null && copy.length() > 0) {
                long needed = Disk.blocks(copy.length()) + headroom;
                long usable = disk.volume(container.root()).usable();
                if (usable < needed) {
                    shortage = "The volume of %s has %,d bytes free, and copying %s needs %,d."
                            .formatted(container.root(), usable, original, needed);
                    continue;
                }
                Path target = container.active(copy.address());
                copy.write(disk, original, target);
                syncs.add(() -> disk.sync(target));
                if (sections.add(Disk.parentOf(target))) {
                    syncs.add(() -> disk.syncDirectory(Disk.parentOf(target)));
                }
            }
            if (original != null) { // FlowFiles whose file has gone stay as they are, and fail as missing content
                copies.put(segment.claim(claims), copy);
            }
            batch.add(segment);
        }
        if (batch.isEmpty() && !holed.isEmpty()) {
            throw new IOException(shortage + " Free that much, by deleting archived content for instance, and try"
                    + " again. The node can still run on the claim manager, and then also reclaims"
                    + " the copies of an uninstall that was cut short.");
        }
        try (ParallelSyncs parallel = new ParallelSyncs()) {
            parallel.run(syncs);
        }
    }

    /** Points the swap files at the copies, durably, and returns the rest of the state for a checkpoint. */
    RecordedState.Copy repoint() throws IOException {
        List<SwapFile> swapFiles = swapFilesOf(copies.keySet(), references);
        SwapRewriter rewriter = new SwapRewriter(references.swapDirectory());
        for (int i = 0; i < swapFiles.size(); i++) {
            progress.update("Rewriting swap files", i, swapFiles.size());
            rewriter.rewrite(swapFiles.get(i).path(), this::repoint);
        }
        RecordedState.Copy state = references.recorded().copy();
        List<SerializedRepositoryRecord> records = state.flowFiles().stream()
                .map(record -> Records.of(
                        RepositoryRecordType.UPDATE,
                        repoint(record.getFlowFileRecord()),
                        record.getQueueIdentifier(),
                        null))
                .toList();
        return new RecordedState.Copy(records, state.swapLocations());
    }

    /** Deletes the originals, and then their markers. */
    void delete() throws IOException {
        for (SegmentAddress segment : batch) {
            Container container = containers.get(segment.container());
            container.disk().delete(container.active(segment));
            if (container.disk().delete(container.archived(segment))) {
                container.disk().syncDirectory(Disk.parentOf(container.archived(segment)));
            }
        }
        for (int i = 0; i < batch.size(); i++) {
            progress.update("Deleting content files with holes", i, batch.size());
            new HoleMarkers(containers.get(batch.get(i).container())).remove(batch.get(i));
        }
    }

    private FlowFileRecord repoint(FlowFileRecord flowFile) {
        ContentClaim claim = flowFile.getContentClaim();
        CompactCopy copy = claim == null ? null : copies.get(claim.getResourceClaim());
        return copy == null ? flowFile : copy.adopt(flowFile, claims);
    }

    private static List<SwapFile> swapFilesOf(Set<ResourceClaim> segments, References references) {
        return references.swapFiles().stream()
                .filter(file -> file.references().keySet().stream().anyMatch(segments::contains))
                .toList();
    }
}
