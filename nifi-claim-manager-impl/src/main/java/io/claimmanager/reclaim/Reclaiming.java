package io.claimmanager.reclaim;

import io.claimmanager.content.Room;
import io.claimmanager.disk.Disk;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.layout.DatedDirectories;
import io.claimmanager.layout.HoleLists;
import io.claimmanager.status.NodeStatus.ContainerStatus;
import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.task.Tasks;
import io.claimmanager.task.Trigger;
import io.claimmanager.usage.LiveRanges;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/** The door to this package: it assembles each container's reclaiming, and schedules it. */
public final class Reclaiming {

    /** A reclaimer waits in the manager's timed drain. This is only its rest between two waits, or while paused. */
    private static final Duration RECLAIMER_REST = Duration.ofMillis(50);

    private static final Duration LONGEST_SHUTDOWN = Duration.ofSeconds(5);

    private final Containers containers;
    private final ReclaimContext context;
    private final Holes holes;
    private final LiveRanges liveRanges;
    private final Map<String, Depot> depots = new LinkedHashMap<>();
    private final Trigger expiry = new Trigger();
    private final Trigger trimming = new Trigger();
    private final Trigger reconciling = new Trigger();
    private final Reconciler reconciler;
    private final Reserve reserve;

    /** The barrier's trigger is pulled when a writer needs the space that waits for one. */
    public Reclaiming(
            Containers containers,
            ReclaimContext context,
            Holes holes,
            LiveRanges liveRanges,
            DatedDirectories recoveryLeftovers,
            Runnable barrierTrigger) {
        this.containers = containers;
        this.context = context;
        this.holes = holes;
        this.liveRanges = liveRanges;
        this.reconciler = new Reconciler(depots.values(), recoveryLeftovers, context, expiry);
        this.reserve = new Reserve(depots.values(), recoveryLeftovers.disk(), context);
        Runnable hurry = () -> {
            barrierTrigger.run();
            expiry.run();
            trimming.run();
        };
        for (Container container : containers.all()) {
            depots.put(container.name(), Depot.open(container, context, this::reconcileSoon, hurry));
        }
    }

    /** Restricts each segment that has holes to its live ranges. Call it before anything is read. */
    public void loadHoles() throws IOException {
        Map<ResourceClaim, SegmentAddress> holed = holes.load(containers.all()).stream()
                .collect(Collectors.toMap(segment -> segment.claim(context.manager()), segment -> segment));
        Map<ResourceClaim, Ranges> live = liveRanges.atLeast(holed.keySet());
        for (Map.Entry<ResourceClaim, SegmentAddress> segment : holed.entrySet()) {
            Ranges wanted = live.getOrDefault(segment.getKey(), Ranges.NONE);
            HoleLists lists = new HoleLists(containers.get(segment.getValue().container()));
            context.usages().register(segment.getKey()).inheritHoles(wanted, lists.intact(segment.getValue(), wanted));
        }
    }

    public void schedule(Tasks tasks, Barrier barrier) {
        for (Depot depot : depots.values()) {
            String name = depot.container().name();
            for (int i = 1; i <= context.settings().reclaimersPerContainer(); i++) {
                tasks.schedule("Reclaimer " + name + "-" + i, RECLAIMER_REST, reclaimer(depot)::step);
            }
            Duration cleanup = context.settings().archive().cleanupInterval();
            expiry.add(tasks.schedule("Archive " + name, cleanup, depot.policy()::step));
            Trimmer trimmer = new Trimmer(depot, holes, liveRanges, barrier, context);
            trimming.add(tasks.schedule("Trimmer " + name, Trimmer.INTERVAL, trimmer::step));
        }
        reconciling.add(tasks.schedule("Reconciler", context.settings().reconcileInterval(), reconciler::step));
        tasks.schedule("Sweeper", Sweeper.INTERVAL, new Sweeper(context, reserve::isShort)::step);
        tasks.schedule("Reserve", Reserve.INTERVAL, reserve::step);
    }

    /** Opens the gate, once NiFi has counted everything that it recovered. */
    public void start() {
        context.rule().start();
        for (Usage usage : context.usages().all()) {
            context.usages().review(usage);
        }
        reconcileSoon();
    }

    public void reconcileSoon() {
        reconciler.request();
        reconciling.run();
    }

    /** Empties the destructable queues at shutdown, for a few seconds at most. The next start finds the rest. */
    public void finish() throws IOException {
        long deadline = System.nanoTime() + LONGEST_SHUTDOWN.toNanos();
        for (Depot depot : depots.values()) {
            boolean more = true;
            while (more && System.nanoTime() - deadline < 0) {
                more = reclaimer(depot).step() > 0;
            }
        }
    }

    public List<? extends Room> rooms() {
        return depots.values().stream().map(Depot::space).toList();
    }

    public Reserve reserve() {
        return reserve;
    }

    public boolean isAccessible(@Nullable ContentClaim claim) throws IOException {
        Depot depot = claim == null ? null : depots.get(claim.getResourceClaim().getContainer());
        return claim != null && depot != null && new Availability(depot, context).isAccessible(claim);
    }

    public List<ContainerStatus> report() {
        return new Accountant(liveRanges, context).report(depots.values());
    }

    /** Deletes all content, as the manager's purge asks. */
    public void purge() throws IOException {
        List.copyOf(context.usages().all()).forEach(context.usages()::remove);
        context.handles().forgetAll();
        for (Depot depot : depots.values()) {
            Container container = depot.container();
            Disk disk = container.disk();
            for (int section : container.sections()) {
                disk.deleteTree(container.section(section));
            }
            disk.syncDirectory(container.root());
            disk.deleteTree(container.root().resolve(Container.OWN_DIRECTORY));
            depot.archive().clear();
            depot.policy().clear();
        }
        holes.load(containers.all());
    }

    private Reclaimer reclaimer(Depot depot) {
        return new Reclaimer(depot, holes, context, expiry);
    }
}
