package io.claimmanager.benchmarks.manager;

import java.util.SplittableRandom;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Picks claims at random, in the same order for each contender. */
@State(Scope.Thread)
public class Cursor {

    private final SplittableRandom random = new SplittableRandom(1);

    ResourceClaim next(ResourceClaim[] claims) {
        return claims[random.nextInt(claims.length)];
    }
}
