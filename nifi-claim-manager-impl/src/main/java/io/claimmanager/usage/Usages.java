package io.claimmanager.usage;

import io.claimmanager.api.ClaimManager;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/**
 * Every segment outside the archive, and the hand-off of dead ones to the manager's gate.
 *
 * <p>NiFi lowers some counts where no repository sees it, and a hold can end by garbage collection. So a sealed
 * segment without references stays on a watch list, which {@link #sweep()} goes through, until it is gone.
 */
public final class Usages {

    /** This much dead content does not wait for the next regular barrier, since it takes both disk and memory. */
    private static final long WORTH_A_BARRIER = 32 << 20;

    private final ClaimManager manager;
    private final DestructionRule rule;
    private final Runnable barrierTrigger;
    private final Map<ResourceClaim, Usage> all = new ConcurrentHashMap<>();
    private final Set<Usage> unreferenced = ConcurrentHashMap.newKeySet();
    private final Map<String, Set<Usage>> changed = new ConcurrentHashMap<>();
    private final Map<Usage, Long> released = new ConcurrentHashMap<>();
    private final Map<String, AtomicLong> releasedBytes = new ConcurrentHashMap<>();
    private final AtomicLong releasedSinceTrigger = new AtomicLong();

    public Usages(ClaimManager manager, DestructionRule rule, Runnable barrierTrigger) {
        this.manager = manager;
        this.rule = rule;
        this.barrierTrigger = barrierTrigger;
    }

    public @Nullable Usage find(ResourceClaim claim) {
        return all.get(claim);
    }

    /** Returns a segment's usage, which starts empty. */
    public Usage register(ResourceClaim claim) {
        Usage usage = all.get(claim);
        return usage != null ? usage : all.computeIfAbsent(claim, Usage::new);
    }

    public Collection<Usage> all() {
        return all.values();
    }

    /** Looks at a segment that was sealed or lost a user. Never blocks. */
    public void review(Usage usage) {
        if (usage.claim().isWritable()) {
            return;
        }
        if (usage.references() > 0) {
            Set<Usage> neighbours = changed(usage.claim().getContainer());
            if (!neighbours.contains(usage)) { // unlike adding, this takes no lock
                neighbours.add(usage);
            }
        } else if (release(usage)) {
            manager.markDestructableLater(usage.claim());
            if (releasedSinceTrigger.get() >= WORTH_A_BARRIER) {
                releasedSinceTrigger.set(0);
                barrierTrigger.run();
            }
        }
    }

    /** As {@link #review}, but waits until a dead segment, and all reviewed before it, are past the barrier. */
    public void reviewAndWait(Usage usage) {
        if (release(usage)) {
            manager.markDestructable(usage.claim());
        }
    }

    /** Reviews the watch list. */
    public void sweep() {
        for (Usage usage : unreferenced) {
            if (usage.references() > 0 || all.get(usage.claim()) != usage) {
                unwatch(usage);
                if (all.get(usage.claim()) == usage) {
                    review(usage);
                }
            } else if (!manager.isDestructable(usage.claim()) && !manager.isAwaitingSync(usage.claim())) {
                review(usage);
            }
        }
    }

    /** Returns the sealed segments that no FlowFile refers to. */
    public Collection<Usage> unreferenced() {
        return unreferenced;
    }

    /** Returns a container's sealed, live segments that may have new dead ranges. The caller removes them. */
    public Set<Usage> changed(String container) {
        Set<Usage> segments = changed.get(container);
        return segments != null ? segments : changed.computeIfAbsent(container, name -> ConcurrentHashMap.newKeySet());
    }

    public boolean isReleased(Usage usage) {
        return released.containsKey(usage);
    }

    /** Returns the bytes in a container that are dead, and wait for a barrier or a reclaimer. */
    public long releasedBytes(String container) {
        return releasedIn(container).get();
    }

    /** Forgets a segment that has been deleted or archived. */
    public void remove(Usage usage) {
        all.remove(usage.claim(), usage);
        changed(usage.claim().getContainer()).remove(usage);
        unwatch(usage);
    }

    private boolean release(Usage usage) {
        unreferenced.add(usage);
        if (!rule.isDead(usage)) {
            withdraw(usage);
            return false;
        }
        long bytes = usage.bytesOnDisk();
        if (released.putIfAbsent(usage, bytes) == null) {
            releasedIn(usage.claim().getContainer()).addAndGet(bytes);
            releasedSinceTrigger.addAndGet(bytes);
        }
        return true;
    }

    private void unwatch(Usage usage) {
        unreferenced.remove(usage);
        withdraw(usage);
    }

    private void withdraw(Usage usage) {
        Long bytes = released.remove(usage);
        if (bytes != null) {
            releasedIn(usage.claim().getContainer()).addAndGet(-bytes);
        }
    }

    private AtomicLong releasedIn(String container) {
        return releasedBytes.computeIfAbsent(container, name -> new AtomicLong());
    }
}
