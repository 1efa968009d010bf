package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.claimmanager.task.ThreadScheduler;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.nifi.util.NiFiProperties;
import org.junit.jupiter.api.Test;

/** Writers wait only when reclaiming really lags. These run on real threads, since a wait is what they look for. */
class StallsTest extends NodeCase {
    private static final Duration A_STALL = Duration.ofSeconds(1);

    private final byte[] bytes = Payloads.of(MB);

    @Test
    void foreignFilesThatFillMostOfTheVolumeHoldUpNoWriter() throws IOException {
        rig.disk().setCapacity(10_000L * MB);
        rig.disk().setForeignBytes(9_300L * MB);
        start(rig.node(new ThreadScheduler()).segmentSize("1 MB"));

        assertThat(longestOfWriting(100)).isLessThan(A_STALL);

        await().until(() -> status().reclaiming().bytesReclaimed() >= 100L * MB);
        assertThat(content().archived()).isEmpty();
        assertThat(bulletins()).singleElement().asString().contains("other files take 9.", "not held up");
    }

    @Test
    void liveContentAboveTheArchivesLimitHoldsUpNoWriter() throws IOException {
        rig.disk().setCapacity(200L * MB);
        start(rig.node(new ThreadScheduler())
                .segmentSize("1 MB")
                .set(NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE, "20%"));
        List<byte[]> live = Payloads.fill(node, "a", 50, MB);
        Fault archiving = rig.disk().on(Operation.MOVE).under(content().root()).watch();

        assertThat(longestOfWriting(300)).isLessThan(A_STALL);

        await().until(() -> status().reclaiming().bytesReclaimed() >= 300L * MB);
        assertThat(archiving.hits()).isZero();
        assertThat(bulletins()).singleElement().asString().contains("FlowFile content takes", "deleted at once");
        assertSameContents(node.drain("a"), live);
    }

    @Test
    void whenDeletingIsSlowWritersSlowDownAndTheVolumeNeverFills() throws IOException {
        rig.disk().setCapacity(50L * MB);
        start(rig.node(new ThreadScheduler()).archive(false).segmentSize("1 MB"));
        long reserve = status().containers().getFirst().reserve();
        AtomicLong leastFree = new AtomicLong(Long.MAX_VALUE);
        rig.disk()
                .on(Operation.DELETE)
                .under(content().root())
                .run(file -> leastFree.accumulateAndGet(rig.disk().volume(file).usable(), Math::min));
        try (Fault slow =
                rig.disk().on(Operation.DELETE).under(content().root()).delay(Duration.ofMillis(40))) {
            assertThat(longestOfWriting(120)).isLessThan(A_STALL);
        }

        assertThat(leastFree.get()).isBetween(reserve, 40L * MB);
        assertThat(bulletins()).isEmpty();
    }

    /** Writes and drops that many megabytes, one at a time, and returns the longest that one took. */
    private Duration longestOfWriting(int megabytes) {
        long longest = 0;
        for (int i = 0; i < megabytes; i++) {
            long start = System.nanoTime();
            ingestAndDrop(bytes);
            longest = Math.max(longest, System.nanoTime() - start);
        }
        return Duration.ofNanos(longest);
    }
}
