package io.claimmanager.config;

import java.time.Duration;
import java.util.Optional;
import org.apache.nifi.util.NiFiProperties;

/**
 * How long and how much dead content is kept for replay.
 *
 * @param usageLimit the used share of the volume above which the archive expires, oldest first
 * @param writerLimit the used share above which writers expire it themselves before they write
 * @param maxBytes the most that one container's archive may hold
 */
public record ArchiveSettings(
        boolean enabled,
        Duration retention,
        double usageLimit,
        double writerLimit,
        long maxBytes,
        Duration cleanupInterval) {

    public static final String MAX_SIZE = Settings.PREFIX + "archive.max.size";

    /** NiFi expires two points below the configured usage, and holds writers two points above it. */
    private static final double MARGIN = 0.02;

    private static final Duration FOREVER = Duration.ofDays(36_500);
    private static final Duration SHORTEST_CLEANUP = Duration.ofSeconds(1);

    static ArchiveSettings read(PropertyReader in) {
        boolean enabled = in.flag(NiFiProperties.CONTENT_ARCHIVE_ENABLED).orElse(false);
        Optional<Double> usage = in.share(NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE);
        if (enabled && usage.isEmpty()) {
            throw in.invalid(
                    NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE,
                    "The archive is enabled, so set it to a percentage such as 90%.");
        }
        double maxUsage = usage.orElse(1.0);
        return new ArchiveSettings(
                enabled,
                in.period(NiFiProperties.CONTENT_ARCHIVE_MAX_RETENTION_PERIOD, Duration.ZERO)
                        .orElse(FOREVER),
                maxUsage - MARGIN,
                in.share(NiFiProperties.CONTENT_ARCHIVE_BACK_PRESSURE_PERCENTAGE)
                        .orElse(maxUsage + MARGIN),
                in.size(MAX_SIZE).orElse(Long.MAX_VALUE),
                in.period(NiFiProperties.CONTENT_ARCHIVE_CLEANUP_FREQUENCY, Duration.ZERO)
                        .map(interval -> interval.compareTo(SHORTEST_CLEANUP) < 0 ? SHORTEST_CLEANUP : interval)
                        .orElse(Duration.ofMinutes(1)));
    }

    /** Says whether something made at the given time is past the retention period. */
    public boolean isExpired(long createdMillis, long nowMillis) {
        return nowMillis - createdMillis > retention.toMillis();
    }
}
