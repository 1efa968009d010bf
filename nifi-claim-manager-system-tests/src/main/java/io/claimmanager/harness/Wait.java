package io.claimmanager.harness;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Polls on the calling thread. The limit only ends a hang, so it is far above what a busy machine needs. */
public final class Wait {
    public static final Duration LIMIT = Duration.ofMinutes(4);
    private static final Duration INTERVAL = Duration.ofMillis(200);

    private Wait() {}

    public static void until(String what, BooleanSupplier condition) {
        until(what, condition::getAsBoolean, met -> met);
    }

    /** Returns the first reading that is accepted. On a timeout, the error shows the last one. */
    public static <T> T until(String what, Supplier<T> read, Predicate<T> accept) {
        long start = System.nanoTime();
        T reading = read.get();
        while (!accept.test(reading)) {
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new IllegalStateException(
                        "Waited %d s until %s; the last reading was %s".formatted(LIMIT.toSeconds(), what, reading));
            }
            sleep(INTERVAL);
            reading = read.get();
        }
        return reading;
    }

    public static void sleep(Duration duration) {
        Unchecked.run(() -> Thread.sleep(duration));
    }
}
