package io.claimmanager.reclaim;

import io.claimmanager.config.Settings;
import io.claimmanager.layout.Container;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The parts of reclaiming that belong to one container.
 *
 * @param foreignBytes what the reconciler last found there besides segments
 */
record Depot(
        Container container,
        Archive archive,
        ArchivePolicy policy,
        Space space,
        boolean holes,
        AtomicLong foreignBytes) {

    static Depot open(Container container, ReclaimContext context, Runnable reconciler, Runnable hurry) {
        boolean holes = container.canPunchHoles();
        long segmentSize = context.settings().segmentSize();
        if (!holes) {
            segmentSize = Math.min(segmentSize, Settings.STOCK_SEGMENT_SIZE);
            context.alerts()
                    .warn(
                            "no holes " + container.name(),
                            "The file system of " + container.root() + " cannot punch holes, so a small FlowFile keeps"
                                    + " its whole file on disk, as with NiFi's own repository. Files there are"
                                    + " therefore kept to NiFi's 50 KB, which is slower. Use ext4 or XFS on 64-bit"
                                    + " Linux for full speed.");
        }
        Archive archive = new Archive(container, context, reconciler);
        return new Depot(
                container,
                archive,
                new ArchivePolicy(container, archive, context),
                new Space(container, archive, context, segmentSize, hurry),
                holes,
                new AtomicLong());
    }
}
