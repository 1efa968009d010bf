package io.claimmanager.claim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.claimmanager.api.ClaimManager;
import io.claimmanager.api.ImmediateBarrier;
import io.claimmanager.api.ManualBarrier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Lincheck explores thread interleavings: of generated calls for the counts, and of chosen races for the gate. The
 * assertions are JUnit's, because Lincheck calls {@code equals} on what it traces and AssertJ forbids that.
 */
public class ManagerLincheckTest {

    private static final int INTERLEAVINGS = 150;

    @Test
    void standaloneCountsAreLinearizableEvenAcrossEqualClaims() {
        new ModelCheckingOptions()
                .iterations(8)
                .invocationsPerIteration(INTERLEAVINGS)
                .threads(2)
                .actorsPerThread(3)
                .actorsBefore(1)
                .actorsAfter(1)
                .check(Counts.class);
    }

    @ParameterizedTest
    @EnumSource(ManagerForm.class)
    void aMarkThatRacesAClaimLeavesNothingQueued(ManagerForm form) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Race race = new Race(form);
            race.run(race::markAndSync, () -> race.manager.incrementClaimantCount(race.claim));
            assertEquals(0, race.manager.statistics().destructable());
        });
    }

    @ParameterizedTest
    @EnumSource(ManagerForm.class)
    void anEarlierBarrierNeverReleasesAClaimThatWasUsedAgain(ManagerForm form) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Race race = new Race(form);
            race.mark();
            race.run(race.barrier.begin()::succeed, () -> {
                race.manager.incrementClaimantCount(race.claim);
                race.manager.decrementClaimantCount(race.claim);
                race.mark();
            });
            assertTrue(race.manager.isAwaitingSync(race.claim));
        });
    }

    @ParameterizedTest
    @EnumSource(ManagerForm.class)
    void aFreezeThatRacesTheBarrierLosesNothingAndTwoDrainsDeliverOnce(ManagerForm form) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Race race = new Race(form, true);
            race.mark();
            race.run(
                    () -> {
                        race.barrier.fire();
                        race.drain();
                    },
                    () -> {
                        race.manager.freeze(race.claim);
                        race.drain();
                    });
            assertEquals(1, race.drained.size());
        });
    }

    @ParameterizedTest
    @EnumSource(ManagerForm.class)
    void aPurgeThatRacesTheBarrierLeavesNothingQueued(ManagerForm form) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Race race = new Race(form);
            race.mark();
            race.run(race.barrier::fire, race.manager::purge);
            race.drain();
            assertEquals(0, race.drained.size());
        });
    }

    @ParameterizedTest
    @EnumSource(ManagerForm.class)
    void aFreezeThatRacesTheLastReleaseLeavesNoAccountBehind(ManagerForm form) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Race race = new Race(form, true);
            race.manager.incrementClaimantCount(race.claim);
            race.run(() -> race.manager.freeze(race.claim), () -> race.manager.decrementClaimantCount(race.claim));
            assertNull(race.manager.getResourceClaim("default", "1", "a"));
        });
    }

    /** Two holders, each with its own copy of one claim, that release only what they took. */
    public static final class Counts {
        private final ClaimManager manager = GatedClaimManager.standalone(new ImmediateBarrier());
        private final ResourceClaim first = manager.newResourceClaim("default", "1", "a", false, false);
        private final ResourceClaim second = manager.newResourceClaim("default", "1", "a", false, false);
        private final AtomicBoolean firstHeld = new AtomicBoolean();
        private final AtomicBoolean secondHeld = new AtomicBoolean();

        @Operation(nonParallelGroup = "first")
        public int takeOrReleaseFirst() {
            return toggle(first, firstHeld);
        }

        @Operation(nonParallelGroup = "second")
        public int takeOrReleaseSecond() {
            return toggle(second, secondHeld);
        }

        @Operation
        public int count() {
            return manager.getClaimantCount(first);
        }

        @Operation
        public boolean isKnown() {
            return manager.getResourceClaim("default", "1", "a") != null;
        }

        private int toggle(ResourceClaim claim, AtomicBoolean held) {
            return held.getAndSet(!held.get())
                    ? manager.decrementClaimantCount(claim)
                    : manager.incrementClaimantCount(claim);
        }
    }

    private static final class Race {
        private final ManualBarrier barrier = new ManualBarrier();
        private final List<ResourceClaim> drained = new ArrayList<>();
        private final ClaimManager manager;
        private final ResourceClaim claim;

        Race(ManagerForm form) {
            this(form, false);
        }

        Race(ManagerForm form, boolean writable) {
            manager = form.create(barrier);
            claim = manager.newResourceClaim("default", "1", "a", false, writable);
        }

        void mark() {
            manager.markDestructableLater(claim);
        }

        void markAndSync() {
            mark();
            barrier.fire();
        }

        void drain() {
            manager.drainDestructableClaims(drained, 1);
        }

        void run(Runnable here, Runnable elsewhere) {
            Thread other = new Thread(elsewhere);
            other.start();
            here.run();
            try {
                other.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
