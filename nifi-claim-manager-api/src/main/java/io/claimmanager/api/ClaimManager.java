package io.claimmanager.api;

import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ResourceClaimManager} that releases a claim only once the record of its release is durable.
 *
 * <p>A drain delivers a claim when it was marked, a {@link SyncBarrier} that began after its latest mark has succeeded,
 * it is frozen, and it has no claimant. Any change to its count withdraws the mark, so whoever takes the count to zero
 * marks it. The caller of a drain owns what it is given: the manager forgets those claims.
 *
 * <p>Any thread may call any method. Counts of null and unknown claims behave as in NiFi's own manager.
 */
public interface ClaimManager extends ResourceClaimManager {

    /** Returns a new writable claim. The manager knows it from its first increment. */
    default ResourceClaim newResourceClaim(String container, String section, String id, boolean lossTolerant) {
        return newResourceClaim(container, section, id, lossTolerant, true);
    }

    /**
     * Marks a claim, asks for a barrier {@linkplain SyncBarrier#now() at once}, and waits for it with no lock held. Does
     * nothing if the claim has a claimant.
     *
     * <p>If the barrier fails or the thread is interrupted, this returns with the claim still {@linkplain
     * #isAwaitingSync awaiting sync}, and the interrupt flag stays set. Any later barrier that the manager asks for
     * covers the claim too: each mark asks for one, and so does the first drain after a failure.
     */
    @Override
    void markDestructable(@Nullable ResourceClaim claim);

    /** Marks a claim as {@link #markDestructable} does, but for the {@linkplain SyncBarrier#next() next} barrier. */
    void markDestructableLater(@Nullable ResourceClaim claim);

    /** Moves up to {@code maxElements} claims to the destination, oldest first. One that it refuses stays queued. */
    @Override
    void drainDestructableClaims(Collection<ResourceClaim> destination, int maxElements);

    /**
     * Drains as soon as one claim is ready. Returns with none when the time is up, {@code maxElements} is not positive,
     * {@link #stopWaiting()} was called, or the thread is interrupted. The interrupt flag stays set.
     */
    @Override
    void drainDestructableClaims(Collection<ResourceClaim> destination, int maxElements, long timeout, TimeUnit unit);

    /** The timed drain, for the claims of one container. */
    void drainDestructableClaims(
            String container, Collection<ResourceClaim> destination, int maxElements, long timeout, TimeUnit unit);

    /** Makes current and later timed drains return at once with whatever is ready, for a shutdown with no interrupts. */
    void stopWaiting();

    /** Says, in constant time, whether the claim is marked and waits for a barrier. */
    boolean isAwaitingSync(@Nullable ResourceClaim claim);

    /** Says, in constant time, whether a drain would deliver the claim. */
    @Override
    boolean isDestructable(@Nullable ResourceClaim claim);

    /**
     * Forgets all counts and marks, then calls the hooks in the order they were added. A barrier in flight releases
     * nothing afterwards. Every hook runs even if one fails.
     *
     * @throws IllegalStateException if a hook failed, with the first failure as its cause
     */
    @Override
    void purge();

    /** Adds a hook to every later {@link #purge()}. */
    void addPurgeHook(PurgeHook hook);

    /** Returns the current figures. */
    ClaimStatistics statistics();
}
