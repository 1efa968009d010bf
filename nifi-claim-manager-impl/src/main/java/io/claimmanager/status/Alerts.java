package io.claimmanager.status;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.nifi.events.EventReporter;
import org.apache.nifi.reporting.Severity;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the operator, in the log and as a bulletin. A topic is repeated only after NiFi has stopped showing its last
 * bulletin. What is raised before NiFi hands over its reporter is delivered then.
 */
public final class Alerts {

    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
    private static final String CATEGORY = "Claim Manager";
    private static final Duration QUIET_TIME = Duration.ofMinutes(5);

    private record Bulletin(Severity severity, String message) {}

    private final InstantSource clock;

    @GuardedBy("this")
    private final Map<String, Instant> lastRaised = new HashMap<>();

    @GuardedBy("this")
    private final List<Bulletin> early = new ArrayList<>();

    @GuardedBy("this")
    private @Nullable EventReporter reporter;

    public Alerts(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized void deliverTo(EventReporter reporter) {
        this.reporter = reporter;
        early.forEach(bulletin -> reporter.reportEvent(bulletin.severity, CATEGORY, bulletin.message));
        early.clear();
    }

    public void warn(String topic, String message) {
        raise(topic, new Bulletin(Severity.WARNING, message));
    }

    public void error(String topic, String message) {
        raise(topic, new Bulletin(Severity.ERROR, message));
    }

    private synchronized void raise(String topic, Bulletin bulletin) {
        Instant now = clock.instant();
        Instant last = lastRaised.get(topic);
        if (last != null && Duration.between(last, now).abs().compareTo(QUIET_TIME) < 0) {
            return;
        }
        lastRaised.put(topic, now);
        if (bulletin.severity == Severity.ERROR) {
            LOG.error("{}", bulletin.message);
        } else {
            LOG.warn("{}", bulletin.message);
        }
        if (reporter == null) {
            early.add(bulletin);
        } else {
            reporter.reportEvent(bulletin.severity, CATEGORY, bulletin.message);
        }
    }
}
