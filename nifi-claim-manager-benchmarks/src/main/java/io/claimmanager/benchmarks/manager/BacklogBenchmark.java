package io.claimmanager.benchmarks.manager;

import java.util.Arrays;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Calls on a claim that is somewhere in the destructable queue. NiFi's queue holds at most 50,000. The calls go to a
 * set number of claims, spread through the queue, so that the cost of its length can be told from that of missing the
 * processor's cache.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up method
public class BacklogBenchmark {

    @Param
    public Contender contender;

    @Param({"500", "50000"})
    public int queued;

    @Param("500")
    public int touched;

    private ResourceClaimManager manager;
    private ResourceClaim[] claims;

    @Setup
    public void fillTheQueue() {
        manager = contender.create();
        ResourceClaim[] all = Contender.claims(manager, queued);
        Arrays.stream(all).forEach(manager::markDestructable);
        claims = new ResourceClaim[touched];
        Arrays.setAll(claims, i -> all[i * (queued / touched)]);
    }

    /** Claims, releases and marks again, which keeps the queue at its length. */
    @Benchmark
    public void claimAgain(Cursor cursor) {
        ResourceClaim claim = cursor.next(claims);
        manager.incrementClaimantCount(claim);
        manager.decrementClaimantCount(claim);
        manager.markDestructable(claim);
    }

    @Benchmark
    public boolean isDestructable(Cursor cursor) {
        return manager.isDestructable(cursor.next(claims));
    }
}
