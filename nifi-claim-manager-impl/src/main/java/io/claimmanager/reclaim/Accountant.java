package io.claimmanager.reclaim;

import io.claimmanager.disk.Disk;
import io.claimmanager.status.Accounts;
import io.claimmanager.status.NodeStatus.ContainerStatus;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.LiveRanges;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/** Works out where each container's disk went, when asked, so that the commit path keeps no running totals. */
record Accountant(LiveRanges liveRanges, ReclaimContext context) {

    private static final Accounts HOLE_MARKER = new Accounts(0, 0, 0, 0, 0, Disk.BLOCK);

    List<ContainerStatus> report(Collection<Depot> depots) {
        List<Usage> usages = List.copyOf(context.usages().all());
        Map<ResourceClaim, Ranges> live =
                liveRanges.of(usages.stream().map(Usage::claim).collect(Collectors.toSet()));
        return depots.stream().map(depot -> report(depot, usages, live)).toList();
    }

    private ContainerStatus report(Depot depot, List<Usage> usages, Map<ResourceClaim, Ranges> live) {
        Archive archive = depot.archive();
        Accounts accounts = new Accounts(
                0,
                0,
                0,
                archive.undeletableBytes(),
                archive.bytes(),
                depot.foreignBytes().get());
        for (Usage usage : usages) {
            if (usage.claim().getContainer().equals(depot.container().name())) {
                accounts = accounts.plus(account(depot, usage, live.get(usage.claim())));
                accounts = usage.kept() == null ? accounts : accounts.plus(HOLE_MARKER);
            }
        }
        Disk.Volume volume;
        try {
            volume = depot.space().measure();
        } catch (IOException unmounted) {
            volume = new Disk.Volume(0, 0);
        }
        return new ContainerStatus(
                depot.container().name(),
                accounts,
                volume.capacity(),
                volume.usable(),
                context.settings().reserve(volume.capacity()),
                depot.policy().reach());
    }

    private Accounts account(Depot depot, Usage usage, @Nullable Ranges ranges) {
        long bytes = usage.bytesOnDisk();
        if (context.usages().isReleased(usage)) {
            return context.rule().isSettled(usage)
                    ? new Accounts(0, 0, 0, bytes, 0, 0)
                    : new Accounts(0, 0, bytes, 0, 0, 0);
        }
        boolean inProgress = context.manager().getClaimantCount(usage.claim()) > usage.references() || usage.isHeld();
        long live = ranges == null || inProgress ? bytes : Math.min(bytes, ranges.blockBytes(usage.size()));
        SegmentAddress address = SegmentAddress.of(usage.claim());
        return address != null && usage.kept() == null && depot.policy().keeps(address)
                ? new Accounts(live, 0, 0, 0, bytes - live, 0)
                : new Accounts(live, bytes - live, 0, 0, 0, 0);
    }
}
