package io.claimmanager.crash;

import io.claimmanager.testkit.TestNode;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.apache.nifi.util.NiFiProperties;

/** The settings of one simulated machine.  */
record Scenario(
        long seed,
        String durability,
        boolean archive,
        String retention,
        String segmentSize,
        int containers,
        int threads) {

    static final List<String> QUEUES = List.of("a", "b", "c");

    static Scenario of(long seed) {
        RandomGenerator random = new SplittableRandom(seed).split();
        return new Scenario(
                seed,
                pick(random, List.of("ingest", "ingest", "every-commit", "periodic")),
                random.nextBoolean(),
                pick(random, List.of("10 secs", "3 hours")),
                pick(random, List.of("1 KB", "50 KB", "200 KB", "8 MB")),
                pick(random, List.of(1, 1, 2)),
                pick(random, List.of(1, 1, 2, 4)));
    }

    static <T> T pick(RandomGenerator random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Returns the same machine with one thread, in this mode. */
    Scenario withOneThread(String mode) {
        return new Scenario(seed, mode, archive, retention, segmentSize, containers, 1);
    }

    /** Says whether a commit must be durable when it returns. */
    boolean waits(boolean bringsDataIn) {
        return durability.equals("every-commit") || (durability.equals("ingest") && bringsDataIn);
    }

    TestNode.Builder configure(TestNode.Builder node) {
        if (containers > 1) {
            node.container(
                    "other", node.properties().getFlowFileRepositoryPath().resolveSibling("content_other"));
        }
        return node.durability(durability)
                .archive(archive)
                .reserve("256 KB")
                .segmentSize(segmentSize)
                .set(NiFiProperties.CONTENT_ARCHIVE_MAX_RETENTION_PERIOD, retention);
    }
}
