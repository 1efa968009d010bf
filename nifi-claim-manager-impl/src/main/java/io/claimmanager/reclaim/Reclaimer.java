package io.claimmanager.reclaim;

import io.claimmanager.disk.Disk;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.sync.SegmentTail;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.controller.repository.claim.ResourceClaim;

/**
 * Takes one container's segments from the manager's destructable queue, and archives or deletes each that the rule
 * still allows. One that it passes over, or fails on, stays on the watch list and comes round again.
 */
record Reclaimer(Depot depot, Holes holes, ReclaimContext context, Runnable expiry) {

    private static final int BATCH = 16;

    int step() throws IOException {
        if (!context.rule().isOpen()) {
            return 0;
        }
        List<ResourceClaim> claims = new ArrayList<>();
        context.manager()
                .drainDestructableClaims(
                        depot.container().name(),
                        claims,
                        BATCH,
                        context.patience().toNanos(),
                        TimeUnit.NANOSECONDS);
        claims.forEach(this::reclaim);
        if (!claims.isEmpty() && depot.archive().bytes() > 0 && depot.policy().excess() > 0) {
            expiry.run();
        }
        return claims.size();
    }

    private void reclaim(ResourceClaim claim) {
        synchronized (context.locks().of(claim)) {
            Usage usage = context.usages().find(claim);
            if (usage == null || !context.rule().condemn(usage)) {
                return;
            }
            try {
                destroy(usage);
                context.usages().remove(usage);
                depot.space().segmentReclaimed();
            } catch (IOException e) {
                context.tally().failed(depot.container().active(claim), e);
            } finally {
                if (context.usages().find(claim) != null) {
                    usage.reprieve();
                }
            }
        }
    }

    private void destroy(Usage usage) throws IOException {
        Disk disk = depot.container().disk();
        Path file = depot.container().active(usage.claim());
        SegmentAddress address = SegmentAddress.of(usage.claim());
        SegmentTail tail = usage.tail();
        Disk.Status status = disk.status(file);
        boolean narrowed = usage.kept() != null;
        if (tail != null) {
            tail.sync(); // a cut can undo a deletion too, and a replay must never meet bytes that it has zeroed
        }
        if (status != null && address != null && !narrowed && depot.policy().accepts(address, status.size())) {
            depot.archive().store(address, status.size());
        } else {
            if (status != null && disk.delete(file)) {
                usage.setSize(status.size());
                context.tally().reclaimed(usage.bytesOnDisk());
            }
            context.handles().forget(usage.claim());
        }
        if (tail != null) {
            tail.discard();
        }
        if (address != null) {
            depot.policy().forgetDeadRanges(address);
            if (narrowed) {
                holes.unmark(depot.container(), address);
            }
        }
    }
}
