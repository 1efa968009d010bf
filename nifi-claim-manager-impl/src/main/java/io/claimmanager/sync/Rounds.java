package io.claimmanager.sync;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.status.NodeStatus.BarrierStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets waiting threads share the barrier's rounds. One round runs at a time, on the thread of a waiter, which saves a
 * lone committer two thread switches.
 *
 * <p>Threads that a round releases tend to commit again at once. Starting the next round without them would split the
 * committers into two groups that each pay for a full set of syncs. So the next round starts when as many wait as did
 * at the end of the last, or half a round's time after that end. Nobody who comes later is delayed.
 *
 * <p>The monitor guards the waiters, whose turn it is, and the figures. It is never held during a round.
 */
final class Rounds {

    private static final long LONGEST_GATHERING_NANOS = 1_000_000;

    /** The end of a round wakes a parked waiter. This lets it notice a sync that failed outside any round. */
    private static final long UNTIL_WOKEN_NANOS = 1_000_000_000;

    private record Waiter(Thread thread, long transaction) {}

    private final SyncState state;
    private final Runnable round;

    @GuardedBy("this")
    private final List<Waiter> waiting = new ArrayList<>();

    @GuardedBy("this")
    private boolean running;

    @GuardedBy("this")
    private int expected;

    @GuardedBy("this")
    private long gatherUntil;

    @GuardedBy("this")
    private long rounds;

    @GuardedBy("this")
    private long waiters;

    @GuardedBy("this")
    private long totalNanos;

    @GuardedBy("this")
    private long recentNanos;

    @GuardedBy("this")
    private long longestNanos;

    Rounds(SyncState state, Runnable round) {
        this.state = state;
        this.round = round;
    }

    /** Returns when a transaction is durable or the node has failed. An interrupt neither ends the wait nor is lost. */
    void await(long transaction) {
        Waiter waiter = new Waiter(Thread.currentThread(), transaction);
        boolean interrupted = false;
        join(waiter);
        try {
            while (!isServed(waiter)) {
                long pause = pauseFor(waiter);
                if (pause == 0) {
                    lead();
                } else if (!isServed(waiter)) {
                    LockSupport.parkNanos(this, pause);
                    interrupted |= Thread.interrupted();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    synchronized BarrierStatus status() {
        return new BarrierStatus(
                rounds,
                waiters,
                Duration.ofNanos(totalNanos),
                Duration.ofNanos(recentNanos),
                Duration.ofNanos(longestNanos));
    }

    private boolean isServed(Waiter waiter) {
        return state.durable() >= waiter.transaction || state.hasFailed();
    }

    private synchronized void join(Waiter waiter) {
        if (!isServed(waiter)) {
            waiters++;
            waiting.add(waiter);
        }
    }

    /** Returns 0 if it is this waiter's turn to run a round. */
    private synchronized long pauseFor(Waiter waiter) {
        if (running || isServed(waiter)) {
            return UNTIL_WOKEN_NANOS;
        }
        long left = gatherUntil - System.nanoTime();
        if (waiting.size() >= expected || left <= 0) {
            running = true;
            return 0;
        }
        return waiting.getFirst().equals(waiter) ? left : UNTIL_WOKEN_NANOS;
    }

    private void lead() {
        long start = System.nanoTime();
        try {
            round.run();
        } finally {
            for (Waiter waiter : end(start)) {
                if (!waiter.thread.equals(Thread.currentThread())) {
                    LockSupport.unpark(waiter.thread);
                }
            }
        }
    }

    /** Returns those to wake: the served, and the first of the rest, who keeps the time for the next round. */
    private synchronized List<Waiter> end(long start) {
        long now = System.nanoTime();
        long nanos = now - start;
        recentNanos += rounds == 0 ? nanos : (nanos - recentNanos) / 16;
        rounds++;
        totalNanos += nanos;
        longestNanos = Math.max(longestNanos, nanos);

        running = false;
        expected = waiting.size();
        gatherUntil = now + Math.min(LONGEST_GATHERING_NANOS, recentNanos / 2);
        List<Waiter> toWake = new ArrayList<>(expected);
        waiting.removeIf(waiter -> isServed(waiter) && toWake.add(waiter));
        if (!waiting.isEmpty()) {
            toWake.add(waiting.getFirst());
        }
        return toWake;
    }
}
