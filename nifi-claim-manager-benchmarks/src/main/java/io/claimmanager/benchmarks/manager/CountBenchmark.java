package io.claimmanager.benchmarks.manager;

import java.util.Arrays;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** One increment and one decrement, with nothing queued. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up method
public class CountBenchmark {

    private static final int MANY = 10_000;

    @Param
    public Contender contender;

    private ResourceClaimManager manager;
    private ResourceClaim[] claims;

    /** Leaves half of the claims without a claimant, so that their counts go from zero and back. */
    @Setup
    public void holdHalf() {
        manager = contender.create();
        claims = Contender.claims(manager, MANY);
        Arrays.stream(claims, 0, MANY / 2).forEach(manager::incrementClaimantCount);
    }

    @Benchmark
    public int hotClaim() {
        return claimAndRelease(claims[0]);
    }

    @Benchmark
    @Threads(2)
    public int hotClaimTwoThreads() {
        return claimAndRelease(claims[0]);
    }

    @Benchmark
    public int manyClaims(Cursor cursor) {
        return claimAndRelease(cursor.next(claims));
    }

    private int claimAndRelease(ResourceClaim claim) {
        return manager.incrementClaimantCount(claim) + manager.decrementClaimantCount(claim);
    }
}
