package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A replay is refused cleanly, or its bytes stay until its FlowFile is dropped. */
class ReplayTest extends NodeCase {
    private final byte[] bytes = Payloads.of(20 * KB);

    enum Segment {
        WRITABLE,
        RELEASED,
        ARCHIVED
    }

    @ParameterizedTest
    @EnumSource
    void replayedContentOutlivesTheRetentionPeriodAndARestart(Segment state) throws IOException {
        start(rig.node());
        Address address = ingestAndDrop(bytes);
        if (state == Segment.RELEASED) {
            sealAndRelease();
            assertThat(status().reclaiming().awaitingDeletion()).isOne();
        } else if (state == Segment.ARCHIVED) {
            settle();
            assertThat(content().archived(address)).exists();
        }

        assertThat(node.replay(address, "a")).isPresent();
        rig.pass(PAST_RETENTION);
        assertThat(peek("a")).containsExactly(bytes);
        rig.cutPower(node);
        restart();
        rig.pass(PAST_RETENTION);

        assertThat(node.drain("a")).containsExactly(bytes);
        assertNothingRemains();
        assertThat(content().archived()).isEmpty();
    }

    @Test
    void expiredContentIsRefused() throws IOException {
        start(rig.node());
        Address address = ingestAndDrop(bytes);
        settle();
        assertThat(node.isAvailable(address)).isTrue();
        assertThat(node.download(address)).isEqualTo(bytes);
        assertThat(content().archived(address))
                .as("looking does not bring it back")
                .exists();

        rig.pass(PAST_RETENTION);

        assertUnavailable(address);
        assertNothingRemains();
    }

    @Test
    void replaysThatRaceWithExpiryAreRefusedOrKeepTheirBytes() throws Exception {
        start(rig.node().segmentSize("1 KB"));
        Map<Address, byte[]> dropped = new LinkedHashMap<>();
        for (byte[] content : Payloads.many(300, KB)) {
            dropped.put(ingestAndDrop(content), content);
            rig.clock().advance(Duration.ofMillis(1));
        }
        settle();
        List<Address> newestFirst = List.copyOf(dropped.keySet()).reversed();
        List<byte[]> replayed = new ArrayList<>();
        CompletableFuture<Void> expiring = new CompletableFuture<>();
        CompletableFuture<Void> replaying = new CompletableFuture<>();
        rig.disk().on(Operation.DELETE).under(node.contentDirectory()).after(10).run(file -> {
            expiring.complete(null);
            replaying.join();
        });
        rig.clock().advance(PAST_RETENTION);

        alongside(List.of(() -> {
            expiring.join();
            replaying.complete(null);
            for (Address address : newestFirst) {
                node.replay(address, "a").ifPresent(flowFile -> replayed.add(dropped.get(address)));
            }
            return null;
        }));
        rig.pass(PAST_RETENTION);
        restart();
        settle();

        assertThat(replayed).hasSizeLessThanOrEqualTo(290);
        assertThat(content().archived()).isEmpty();
        assertSameContents(node.drain("a"), replayed);
    }

    @Test
    void contentThatStockReplayedFromItsArchiveDoesNotExpireUnderOurs() throws IOException {
        start(rig.node());
        Address address = ingestAndDrop(bytes);
        settle();
        start(stock(rig.home()));
        assertThat(node.replay(address, "a")).isPresent();
        assertThat(content().archived(address)).exists();

        start(rig.node());
        rig.pass(PAST_RETENTION);

        assertThat(node.drain("a")).containsExactly(bytes);
    }
}
