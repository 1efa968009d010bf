package io.claimmanager.reclaim;

import io.claimmanager.content.Readers;
import io.claimmanager.disk.Disk;
import io.claimmanager.usage.Ranges.Range;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;

/** Tells provenance whether content is still there. For a replay, a yes also means that it stays there. */
record Availability(Depot depot, ReclaimContext context) {

    /** A claim without a length is judged by its first byte. */
    boolean isAccessible(ContentClaim claim) throws IOException {
        ResourceClaim segment = claim.getResourceClaim();
        Disk disk = depot.container().disk();
        Range range = new Range(claim.getOffset(), claim.getOffset() + Math.max(1, claim.getLength()));
        Readers.flush(context.usages().find(segment), range.to());
        synchronized (context.locks().of(segment)) {
            if (claim.getLength() == 0) {
                return true;
            }
            Usage usage = context.usages().find(segment);
            Disk.Status active = disk.status(depot.container().active(segment));
            Disk.Status status =
                    active != null ? active : disk.status(depot.container().archived(segment));
            boolean unwritten =
                    claim.getLength() < 0 && usage != null && usage.claim().isWritable();
            if (status == null
                    || status.size() < (unwritten ? range.from() : range.to())
                    || (usage != null && !usage.isReadable(range))) {
                return false;
            }
            boolean replay = context.manager().getClaimantCount(segment) > 0;
            if (replay && (usage == null || active == null)) {
                usage = context.usages().register(segment);
                usage.setSize(status.size());
                context.usages().review(usage);
                if (active == null) {
                    depot.archive().revive(usage);
                }
            }
            return true;
        }
    }
}
