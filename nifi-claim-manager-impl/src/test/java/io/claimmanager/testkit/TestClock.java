package io.claimmanager.testkit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicReference;

/** A clock that moves only when told to. It starts at the real time, which NiFi's own classes go on using. */
public final class TestClock implements InstantSource {

    private final AtomicReference<Instant> now =
            new AtomicReference<>(Instant.ofEpochMilli(System.currentTimeMillis()));

    @Override
    public Instant instant() {
        return now.get();
    }

    /** Moves the clock, backwards if the amount is negative. */
    public void advance(Duration amount) {
        now.updateAndGet(time -> time.plus(amount));
    }

    public void set(Instant time) {
        now.set(time);
    }
}
