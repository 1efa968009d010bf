package io.claimmanager.reclaim;

import io.claimmanager.usage.Usage;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Goes through the watch list. A hold that no commit ends waits for the garbage collector, which may not visit an old
 * object for hours. So when holds alone have long kept much disk, or disk that is needed, this asks for a collection,
 * as the JDK does for direct buffers. One thread runs it.
 */
final class Sweeper {

    static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final long MUCH_DISK = 1L << 30;
    private static final long LONG_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final long LONG_WHEN_SHORT_MILLIS = Duration.ofMinutes(1).toMillis();

    private final ReclaimContext context;
    private final BooleanSupplier isShort;
    private long lastFineMillis;

    Sweeper(ReclaimContext context, BooleanSupplier isShort) {
        this.context = context;
        this.isShort = isShort;
        this.lastFineMillis = context.clock().millis();
    }

    int step() {
        context.usages().sweep();
        long held = context.usages().unreferenced().stream()
                .filter(usage -> usage.isHeld() && context.manager().getClaimantCount(usage.claim()) <= 0)
                .mapToLong(Usage::bytesOnDisk)
                .sum();
        long now = context.clock().millis();
        boolean needed = isShort.getAsBoolean();
        if (held <= (needed ? 0 : MUCH_DISK)) {
            lastFineMillis = now;
        } else if (now - lastFineMillis > (needed ? LONG_WHEN_SHORT_MILLIS : LONG_MILLIS)) {
            LOG.info("Asking for a garbage collection, to learn whether {} bytes of content are still in use", held);
            lastFineMillis = now;
            System.gc();
        }
        return 0;
    }
}
