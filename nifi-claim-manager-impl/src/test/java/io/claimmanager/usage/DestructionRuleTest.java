package io.claimmanager.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.api.ClaimManager;
import io.claimmanager.api.ManualBarrier;
import io.claimmanager.claim.GatedClaimManager;
import io.claimmanager.status.Alerts;
import io.claimmanager.sync.SyncState;
import io.claimmanager.usage.Ranges.Range;
import java.io.IOException;
import java.time.InstantSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The rule by itself. In a node its callers wait for a barrier first, which would hide a missing check. */
class DestructionRuleTest {

    private static final long DROP = 7;
    private static final Ranges SURVIVOR =
            new Ranges.Builder().add(new Range(0, 100)).build();

    private final ClaimManager counts = GatedClaimManager.standalone(new ManualBarrier());
    private final SyncState sync = new SyncState(new Alerts(InstantSource.system()));
    private final DestructionRule rule = new DestructionRule(counts, sync);
    private final Usage segment = new Usage(counts.newResourceClaim("default", "1", "segment", false, false));

    @BeforeEach
    void recordOneFlowFileAndItsDrop() {
        rule.start();
        segment.record(1, DROP - 1);
        segment.record(-1, DROP);
    }

    @Test
    void aSegmentIsCondemnedOnlyOnceItsDropIsSettled() {
        sync.advance(DROP, DROP - 1);
        assertThat(rule.condemn(segment)).isFalse();

        sync.advance(DROP, DROP);
        assertThat(rule.condemn(segment)).isTrue();
    }

    @Test
    void aRangeMayBePunchedOnlyOnceItsDropIsSettled() {
        counts.incrementClaimantCount(segment.claim());
        segment.record(1, DROP - 1);
        long awaited = rule.narrow(segment, SURVIVOR, segment.additions());

        sync.advance(DROP, DROP - 1);
        assertThat(rule.mayPunch(awaited)).isFalse();

        sync.advance(DROP, DROP);
        assertThat(rule.mayPunch(awaited)).isTrue();
    }

    @Test
    void aFailedSyncWithdrawsWhatTheBarrierAllowed() {
        sync.advance(DROP, DROP);
        sync.fail("Syncing", new IOException("Input/output error"));

        assertThat(rule.mayPunch(DROP)).isFalse();
        assertThat(rule.condemn(segment)).isFalse();
    }
}
