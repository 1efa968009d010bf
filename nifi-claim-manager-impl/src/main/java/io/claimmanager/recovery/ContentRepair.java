package io.claimmanager.recovery;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.SetAside;
import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.ContentCheck.Piece;
import io.claimmanager.sync.ParallelSyncs;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.sync.SyncState;
import io.claimmanager.usage.Ranges;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one container's content what the recovered journal says it is, and durably so. */
record ContentRepair(Container container, ParallelSyncs syncs, long nowMillis) {

    private static final Logger LOG = LoggerFactory.getLogger(ContentRepair.class);

    /** Syncs what NiFi's own repository wrote. It never does, and our journal is about to vouch for it. */
    void syncAll(List<SegmentAddress> segments) throws IOException {
        Disk disk = container.disk();
        List<SyncState.Sync> work = new ArrayList<>();
        segments.forEach(segment -> work.add(() -> disk.sync(container.active(segment))));
        segments.stream()
                .mapToInt(SegmentAddress::section)
                .distinct()
                .forEach(section -> work.add(() -> disk.syncDirectory(container.section(section))));
        work.add(() -> disk.syncDirectory(container.root()));
        syncs.run(work);
    }

    /**
     * Writes verified bytes again, and syncs them. A sync alone would not do: after a failed one, the kernel holds the
     * pages as clean.
     */
    void rewrite(List<ContentCheck> verified) throws IOException {
        Map<SegmentAddress, List<ContentCheck>> bySegment = verified.stream()
                .filter(check -> check.segment().container().equals(container.name()))
                .collect(Collectors.groupingBy(ContentCheck::segment));
        List<SyncState.Sync> work = new ArrayList<>();
        bySegment.forEach((segment, checks) -> work.add(() -> rewrite(segment, checks)));
        syncs.run(work);
    }

    /**
     * Ends each unfinished segment at its last committed byte. What follows may be zeros or garbage, and provenance
     * may name it. A FlowFile whose bytes are still owed is cut too, so that it fails as missing content.
     */
    void cutUnfinished(
            List<SegmentAddress> segments,
            JournalEnd end,
            Function<Set<ResourceClaim>, Map<ResourceClaim, Ranges>> live,
            ResourceClaimManager claims)
            throws IOException {
        Map<ResourceClaim, SegmentAddress> unfinished = new HashMap<>();
        segments.stream().filter(end::isUnfinished).forEach(segment -> unfinished.put(segment.claim(claims), segment));
        Map<ResourceClaim, Ranges> needed = live.apply(unfinished.keySet());
        for (Map.Entry<ResourceClaim, SegmentAddress> segment : unfinished.entrySet()) {
            ContentCheck check = end.unfinished().get(segment.getValue());
            long committed = check == null ? 0 : check.committed();
            Ranges ranges = needed.get(segment.getKey());
            if (check != null && check.owed() > 0) {
                LOG.warn(
                        "A FlowFile in {} was committed before the session that wrote it had flushed it, and its last"
                                + " bytes never arrived. It will fail as missing content.",
                        container.active(segment.getValue()));
                cut(segment.getValue(), committed, true);
            } else if (ranges != null && ranges.end() <= committed) {
                // A reference beyond that was committed without a check, so the segment was whole on disk by then.
                cut(segment.getValue(), committed, end.undone() > 0);
            }
        }
    }

    private void rewrite(SegmentAddress segment, List<ContentCheck> checks) throws IOException {
        Path path = container.locate(segment);
        if (path == null) {
            return; // its container was declared lost
        }
        try (DiskFile file = container.disk().open(path, Disk.Access.WRITE)) {
            for (ContentCheck check : checks) {
                for (Piece piece : check.pieces()) {
                    file.copyTo(file, piece.from(), piece.to() - piece.from(), piece.from());
                }
            }
            file.sync();
        }
    }

    private void cut(SegmentAddress segment, long length, boolean keepCopy) throws IOException {
        try (DiskFile file = container.disk().open(container.active(segment), Disk.Access.WRITE)) {
            if (file.size() > length) {
                if (keepCopy) {
                    copyAside(segment, length);
                }
                file.truncate(length);
            }
            file.sync(); // also if an interrupted recovery has already cut it
        }
    }

    private void copyAside(SegmentAddress segment, long from) {
        try {
            new SetAside(container).copyEnd(segment, from, nowMillis);
        } catch (IOException e) { // a full disk must not keep the node from starting and draining
            LOG.warn("No copy was kept of the uncommitted end of {}: {}", container.active(segment), e.toString());
        }
    }
}
