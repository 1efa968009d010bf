package io.claimmanager.reclaim;

import io.claimmanager.status.Alerts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what reclaiming has done and failed to do since start-up. */
public final class Tally {

    private final Alerts alerts;
    private final AtomicLong bytesReclaimed = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();

    public Tally(Alerts alerts) {
        this.alerts = alerts;
    }

    public long bytesReclaimed() {
        return bytesReclaimed.get();
    }

    public long failures() {
        return failures.get();
    }

    void reclaimed(long bytes) {
        bytesReclaimed.addAndGet(bytes);
    }

    void failed(Path file, IOException cause) {
        failures.incrementAndGet();
        alerts.warn(
                "failed delete",
                "Cannot reclaim " + file + " (" + cause + "). Its space stays in use, and it will be tried again."
                        + " Check that NiFi's user may write to that directory, and that the volume is not read-only.");
    }
}
