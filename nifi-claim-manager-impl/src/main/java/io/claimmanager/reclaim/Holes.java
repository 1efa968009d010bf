package io.claimmanager.reclaim;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.journal.StockGuard;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.HoleLists;
import io.claimmanager.layout.HoleMarkers;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Ranges;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps the order that makes holes safe: guard, then marker, then hole; and back as file, then marker, then guard. */
public final class Holes {

    private final StockGuard guard;

    @GuardedBy("this")
    private final Set<SegmentAddress> marked = new HashSet<>();

    @GuardedBy("this")
    private boolean guarded;

    public Holes(StockGuard guard) {
        this.guard = guard;
    }

    /** Returns the marked segments of all containers, having raised or lowered the guard to match. */
    synchronized Set<SegmentAddress> load(Collection<Container> containers) throws IOException {
        marked.clear();
        for (Container container : containers) {
            List<SegmentAddress> found = new HoleMarkers(container).list();
            if (!found.isEmpty()) {
                mark(container, found); // after a kill, neither may be durable yet
            }
        }
        lowerIfNone();
        return Set.copyOf(marked);
    }

    synchronized boolean isMarked(SegmentAddress segment) {
        return marked.contains(segment);
    }

    /** Returns when the segments may get holes outside these ranges. */
    synchronized void mark(Container container, Map<SegmentAddress, Ranges> kept) throws IOException {
        if (!marked.containsAll(kept.keySet())) {
            mark(container, kept.keySet());
        }
        new HoleLists(container).write(kept);
    }

    /** Called when a segment that was narrowed has been deleted. */
    synchronized void unmark(Container container, SegmentAddress segment) throws IOException {
        new HoleMarkers(container).remove(segment);
        marked.remove(segment);
        lowerIfNone();
    }

    @GuardedBy("this")
    private void mark(Container container, Collection<SegmentAddress> segments) throws IOException {
        if (!guarded) {
            guard.raise();
            guarded = true;
        }
        new HoleMarkers(container).add(segments);
        marked.addAll(segments);
    }

    @GuardedBy("this")
    private void lowerIfNone() throws IOException {
        if (marked.isEmpty()) {
            guarded = false;
            guard.lower();
        }
    }
}
