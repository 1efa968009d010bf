package io.claimmanager.reclaim;

import io.claimmanager.disk.Disk;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.DatedDirectories;
import io.claimmanager.layout.HoleMarkers;
import io.claimmanager.layout.SetAside;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.task.Scheduler;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares the disk with what the node knows, a section at a time: at start-up, when asked, and at a long interval. It
 * nominates segments that nothing refers to, corrects the archive's index, and measures what is not ours without
 * touching it. It lists each directory once, and looks at a segment only if it is new to it. One thread runs it.
 */
final class Reconciler {

    private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

    private final Collection<Depot> depots;
    private final DatedDirectories recoveryLeftovers;
    private final ReclaimContext context;
    private final Runnable expiry;
    private final AtomicBoolean requested = new AtomicBoolean();
    private final Deque<Scheduler.Step> remaining = new ArrayDeque<>();
    private long foreignBytes;
    private @Nullable Usage lastFound;

    Reconciler(Collection<Depot> depots, DatedDirectories recoveryLeftovers, ReclaimContext context, Runnable expiry) {
        this.depots = depots;
        this.recoveryLeftovers = recoveryLeftovers;
        this.context = context;
        this.expiry = expiry;
    }

    /** Makes sure that a run begins after now. Any number of calls before it begins share it. */
    void request() {
        requested.set(true);
    }

    int step() {
        if (!context.rule().isStarted()) {
            return 0;
        }
        if (remaining.isEmpty()) {
            requested.set(false);
            for (Depot depot : depots) {
                remaining.add(() -> expire(new SetAside(depot.container()).directories()));
                remaining.add(() -> begin(depot));
            }
            remaining.add(() -> expire(recoveryLeftovers));
        }
        try {
            remaining.removeFirst().run();
        } catch (IOException e) {
            context.alerts()
                    .warn(
                            "reconcile",
                            "Part of the content repository cannot be listed (" + e + "), so dead files there may"
                                    + " stay on disk. Check its permissions; it will be tried again.");
        }
        return remaining.isEmpty() && !requested.get() ? 0 : 1;
    }

    private int begin(Depot depot) throws IOException {
        Container container = depot.container();
        foreignBytes = 0;
        Set<Integer> sections = new HashSet<>(depot.archive().sections());
        for (String name : container.disk().list(container.root())) {
            int section = SegmentAddress.parseSection(name);
            if (section < 0) {
                measure(container, container.root().resolve(name));
            } else {
                sections.add(section);
            }
        }
        remaining.addFirst(() -> end(depot));
        sections.forEach(section -> remaining.addFirst(() -> reconcile(depot, section)));
        return 1;
    }

    private int reconcile(Depot depot, int section) throws IOException {
        Container container = depot.container();
        Disk disk = container.disk();
        Path directory = container.section(section);
        countOwnSize(disk, directory);
        for (String name : disk.list(directory)) {
            SegmentAddress segment = SegmentAddress.parse(container.name(), section, name);
            if (name.equals(Container.ARCHIVE)) {
                countOwnSize(disk, directory.resolve(name));
            } else if (segment == null || !adopt(container, segment)) {
                measure(container, directory.resolve(name));
            }
        }
        for (Path foreign : depot.archive().reconcile(section)) {
            measure(container, foreign);
        }
        return 1;
    }

    private int end(Depot depot) {
        depot.foreignBytes().set(foreignBytes);
        depot.archive().setIndexed();
        expiry.run();
        if (lastFound != null) { // the run ends once all that it found is past the barrier
            context.usages().reviewAndWait(lastFound);
            lastFound = null;
        }
        return 1;
    }

    /** Makes sure that the node knows a segment and its size. Returns false if it is a directory. */
    private boolean adopt(Container container, SegmentAddress segment) throws IOException {
        ResourceClaim claim = segment.claim(context.manager());
        Usage known = context.usages().find(claim);
        if (known != null && (known.size() > 0 || known.tail() != null)) {
            return true;
        }
        synchronized (context.locks().of(claim)) {
            Disk.Status status = container.disk().status(container.active(segment));
            if (status == null || status.directory()) {
                return status == null;
            }
            Usage usage = context.usages().register(claim);
            usage.setSize(status.size());
            context.usages().review(usage);
            lastFound = usage.references() == 0 ? usage : lastFound;
            return true;
        }
    }

    private int expire(DatedDirectories keptAside) throws IOException {
        if (context.rule().isOpen()) {
            long now = context.clock().millis();
            keptAside.expire(since -> context.settings().archive().isExpired(since, now));
        }
        return 1;
    }

    /** Counts as much of a foreign file or tree as may be read. Hole markers are counted with their segments. */
    private void measure(Container container, Path path) {
        Disk disk = container.disk();
        try {
            if (countOwnSize(disk, path) && !path.equals(new HoleMarkers(container).directory())) {
                for (String name : disk.list(path)) {
                    measure(container, path.resolve(name));
                }
            }
        } catch (IOException e) { // such as root's lost+found
            LOG.debug("Cannot measure {}", path, e);
        }
    }

    /** Returns true for a directory. */
    private boolean countOwnSize(Disk disk, Path path) throws IOException {
        Disk.Status status = disk.status(path);
        foreignBytes += status == null ? 0 : Disk.blocks(status.size());
        return status != null && status.directory();
    }
}
