package io.claimmanager.claim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.claimmanager.api.ClaimStatistics;
import io.claimmanager.api.ManualBarrier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.junit.jupiter.api.Test;

class PurgeContractTest extends ManagerContract {

    @Test
    void purgeForgetsCountsAndEveryKindOfMark() {
        ResourceClaim held = frozen("held");
        manager.incrementClaimantCount(held);
        ResourceClaim open = writable("open");
        manager.markDestructableLater(open);
        destructable("queued");
        marked("gated");

        manager.purge();

        assertThat(manager.getClaimantCount(held)).isZero();
        assertThat(manager.getResourceClaim("default", "1", "held")).isNull();
        assertThat(manager.statistics()).isEqualTo(new ClaimStatistics(0, 0, 0, 0, 0));
        manager.freeze(open);
        barrier.fire();
        assertThat(drain()).isEmpty();
    }

    @Test
    void aBarrierInFlightReleasesNothingAfterAPurge() {
        marked("forgotten");
        marked("reused");
        ManualBarrier.InFlight running = barrier.begin();
        manager.purge();
        ResourceClaim reused = marked("reused");

        running.succeed();
        assertThat(drain()).isEmpty();

        barrier.fire();
        assertThat(drain()).containsExactly(reused);
    }

    @Test
    void hooksRunInOrderAfterEachPurge() {
        List<String> calls = new ArrayList<>();
        manager.addPurgeHook(() -> calls.add("first saw " + manager.statistics().destructable()));
        manager.addPurgeHook(() -> calls.add("second"));
        destructable("a");

        manager.purge();
        manager.purge();

        assertThat(calls).containsExactly("first saw 0", "second", "first saw 0", "second");
    }

    @Test
    void aFailingHookStopsNoOtherAndIsReported() {
        IOException first = new IOException("cannot delete");
        RuntimeException second = new UnsupportedOperationException("read-only");
        manager.addPurgeHook(() -> {
            throw first;
        });
        manager.addPurgeHook(() -> {
            throw second;
        });

        assertThatIllegalStateException()
                .isThrownBy(manager::purge)
                .withCause(first)
                .satisfies(thrown -> assertThat(thrown).hasSuppressedException(second));
    }
}
