package io.claimmanager.claim;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.claimmanager.api.ClaimManager;
import io.claimmanager.api.ImmediateBarrier;
import io.claimmanager.api.ManualBarrier;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.slf4j.LoggerFactory;

class ManagerPropertiesTest {

    private static final int IDS = 3;

    enum Count {
        INCREMENT,
        INCREMENT_NEW,
        DECREMENT,
        FREEZE,
        PURGE
    }

    enum Life {
        CLAIM,
        RELEASE,
        MARK,
        FREEZE,
        BEGIN_BARRIER,
        SUCCEED,
        FAIL,
        DRAIN
    }

    record Step<A>(A action, int claim) {}

    @BeforeContainer
    static void silenceTheDeliberateMistakes() {
        setLogLevel(Level.OFF);
    }

    @AfterContainer
    static void restoreLogging() {
        setLogLevel(null);
    }

    private static void setLogLevel(Level level) {
        for (Class<?> source : List.of(Gate.class, OwnLedger.class, StandardResourceClaimManager.class)) {
            ((Logger) LoggerFactory.getLogger(source)).setLevel(level);
        }
    }

    @Provide
    Arbitrary<List<Step<Count>>> countSteps() {
        return steps(Count.class, 2 * IDS);
    }

    @Provide
    Arbitrary<List<Step<Life>>> lifeSteps() {
        return steps(Life.class, IDS);
    }

    /** Covers misuse too: counts below zero, unknown claims, and a writable and a frozen copy of each claim. */
    @Property(seed = "20270102", tries = 500)
    void countsAndLookUpsMatchNifisOwnManager(@ForAll ManagerForm form, @ForAll("countSteps") List<Step<Count>> steps) {
        assertThat(trace(form.create(new ImmediateBarrier()), steps))
                .isEqualTo(trace(new StandardResourceClaimManager(), steps));
    }

    @Property(seed = "20270102", tries = 1000)
    void aClaimDrainsOnceAndOnlyBehindALaterBarrierAndIsNeverLost(
            @ForAll ManagerForm form, @ForAll("lifeSteps") List<Step<Life>> steps) {
        Run run = new Run(form);
        steps.forEach(run::apply);
        run.assertEveryMarkIsDeliveredInTheEnd();
    }

    private static <A extends Enum<A>> Arbitrary<List<Step<A>>> steps(Class<A> actions, int claims) {
        return Combinators.combine(
                        Arbitraries.of(actions), Arbitraries.integers().between(0, claims - 1))
                .as(Step::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(80);
    }

    /** The first {@link #IDS} claims are writable, and any more are frozen copies of them. */
    private static List<ResourceClaim> claimsOf(ResourceClaimManager manager, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> manager.newResourceClaim("default", "1", "c" + i % IDS, false, i < IDS))
                .toList();
    }

    /** Returns everything that a caller can see of the counts, after each step. */
    private static List<Object> trace(ResourceClaimManager manager, List<Step<Count>> steps) {
        List<ResourceClaim> claims = claimsOf(manager, 2 * IDS);
        List<Object> seen = new ArrayList<>();
        for (Step<Count> step : steps) {
            ResourceClaim claim = claims.get(step.claim());
            switch (step.action()) {
                case INCREMENT -> seen.add(manager.incrementClaimantCount(claim));
                case INCREMENT_NEW -> seen.add(manager.incrementClaimantCount(claim, true));
                case DECREMENT -> seen.add(manager.decrementClaimantCount(claim));
                case FREEZE -> manager.freeze(claim);
                case PURGE -> manager.purge();
            }
            for (ResourceClaim each : claims) {
                boolean found = manager.getResourceClaim("default", "1", each.getId()) == each;
                seen.add(List.of(manager.getClaimantCount(each), each.isWritable(), each.isInUse(), found));
            }
        }
        return seen;
    }

    /** Drives a manager, and checks each delivery against the order in which things happened. */
    private static final class Run {
        private final ManualBarrier barrier = new ManualBarrier();
        private final Deque<Begun> inFlight = new ArrayDeque<>();
        private final Map<ResourceClaim, Integer> markedAt = new HashMap<>();
        private final ClaimManager manager;
        private final List<ResourceClaim> claims;
        private int now;
        private int durableUpTo;

        private record Begun(ManualBarrier.InFlight barrier, int at) {}

        Run(ManagerForm form) {
            manager = form.create(barrier);
            claims = claimsOf(manager, IDS);
        }

        void apply(Step<Life> step) {
            now++;
            ResourceClaim claim = claims.get(step.claim());
            switch (step.action()) {
                case CLAIM -> {
                    manager.incrementClaimantCount(claim);
                    markedAt.remove(claim);
                }
                case RELEASE -> {
                    if (manager.getClaimantCount(claim) > 0) {
                        manager.decrementClaimantCount(claim);
                        mark(claim);
                    }
                }
                case MARK -> mark(claim);
                case FREEZE -> manager.freeze(claim);
                case BEGIN_BARRIER -> inFlight.add(new Begun(barrier.begin(), now));
                case SUCCEED -> succeed(step.claim() == 0 ? inFlight.pollLast() : inFlight.pollFirst());
                case FAIL -> fail(inFlight.pollFirst());
                case DRAIN -> drain(step.claim());
            }
        }

        void assertEveryMarkIsDeliveredInTheEnd() {
            claims.forEach(manager::freeze);
            inFlight.forEach(this::fail);
            drain(IDS);
            succeed(new Begun(barrier.begin(), ++now));
            drain(IDS);
            assertThat(markedAt).isEmpty();
        }

        private void mark(ResourceClaim claim) {
            manager.markDestructableLater(claim);
            if (manager.getClaimantCount(claim) == 0) {
                markedAt.put(claim, now);
            }
        }

        private void succeed(Begun begun) {
            if (begun != null) {
                begun.barrier().succeed();
                durableUpTo = Math.max(durableUpTo, begun.at());
            }
        }

        private void fail(Begun begun) {
            if (begun != null) {
                begun.barrier().fail(new IOException("sync failed"));
            }
        }

        private void drain(int max) {
            List<ResourceClaim> drained = new ArrayList<>();
            manager.drainDestructableClaims(drained, max);
            assertThat(drained).hasSizeLessThanOrEqualTo(max).noneMatch(ResourceClaim::isInUse);
            for (ResourceClaim claim : drained) {
                assertThat(markedAt.remove(claim)).isNotNull().isLessThan(durableUpTo);
            }
        }
    }
}
