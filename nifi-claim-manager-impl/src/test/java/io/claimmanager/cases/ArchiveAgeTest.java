package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.Environment;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.testkit.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Expiry by age is exact and cheap, whatever the clock does. */
class ArchiveAgeTest extends NodeCase {
    private static final Duration RETENTION = Duration.ofHours(3);

    @Test
    void onlyAFileOlderThanTheRetentionPeriodExpires() throws IOException {
        start(rig.node());
        long limit = rig.clock().millis() - RETENTION.toMillis();
        content().plant("1/archive", (limit - 1) + "-1", Payloads.of(KB));
        Path atTheLimit = content().plant("2/archive", limit + "-2", Payloads.of(KB));
        Path younger = content().plant("3/archive", (limit + 1) + "-3", Payloads.of(KB));

        rig.scheduler().runUntilIdle();
        assertThat(content().archived()).containsExactly(atTheLimit, younger);
        rig.clock().advance(Duration.ofMillis(1));
        rig.scheduler().runUntilIdle();
        assertThat(content().archived()).containsExactly(younger);
    }

    @Test
    void aClockThatStepsBackReusesNoNameAndExpiresNothingEarly() throws IOException {
        Instant then = rig.clock().instant();
        Map<Address, byte[]> written = new HashMap<>();
        for (int run = 0; run < 3; run++) {
            start(rig.node());
            for (Duration back : List.of(Duration.ZERO, Duration.ofDays(1), Duration.ZERO)) {
                rig.clock().set(then.minus(back));
                byte[] bytes = Payloads.of(KB);
                Address address = ingestAndDrop(bytes);
                assertThat(written.put(address, bytes)).isNull();
                rig.clock().advance(Duration.ofMinutes(-1));
                settle();
                assertThat(content().archived(address)).exists();
            }
        }

        written.keySet().removeIf(address -> !address.id().startsWith(then.toEpochMilli() + "-"));
        assertThat(written).hasSize(6);
        for (Map.Entry<Address, byte[]> recent : written.entrySet()) {
            assertThat(node.download(recent.getKey())).isEqualTo(recent.getValue());
        }
    }

    @Test
    void anIdleNodeChangesNothingOnDiskAndNoStepAsksToRunAgain() throws IOException {
        start(rig.node());
        ingestAndDrop(Payloads.of(KB));
        settle();
        ingest("a", Payloads.of(KB));
        ingestAndDrop(Payloads.of(MB));
        rig.pass(Duration.ofMinutes(1));
        long changes = rig.disk().changes();

        rig.pass(Duration.ofHours(1));

        assertThat(rig.disk().changes()).isEqualTo(changes);
        for (String step : rig.scheduler().names()) {
            if (!step.equals("Reconciler")) { // which begins a run whenever it is called
                assertThat(rig.scheduler().run(step)).as(step).isZero();
            }
        }
    }

    /** Calls are counted instead of delayed: at 5 ms each, one for each file would take over eight minutes. */
    @Test
    void withAHundredThousandArchivedFilesAnIdleCleanUpMakesNoCallPerFile() throws IOException {
        int sections = 100;
        ContentDirectory container = new ContentDirectory(rig.home().resolve("content_repository"));
        for (int i = 0; i < 100_000; i++) {
            container.plant(i % sections + "/archive", rig.clock().millis() + "-" + i, new byte[0]);
        }
        AtomicLong calls = new AtomicLong();
        start(onRealDisk(rig.home()).environment(new Environment(counting(calls), rig.clock(), rig.scheduler())));
        ingest("a", Payloads.of(KB));
        assertThat(calls.get()).as("up to the first write").isLessThan(10L * sections);
        settle();
        assertThat(status().containers().getFirst().replayReach()).isEqualTo(Duration.ofSeconds(20));

        calls.set(0);
        rig.scheduler().run("Archive");
        assertThat(calls.get()).as("a clean-up").isLessThan(10);
        rig.scheduler().runUntilIdle();
        assertThat(calls.get()).as("a reconciliation").isLessThan(10L * sections);
    }

    private static Disk counting(AtomicLong calls) {
        return Overrides.of(Disk.class, new LocalDisk(), method -> {
            calls.incrementAndGet();
            return null;
        });
    }
}
