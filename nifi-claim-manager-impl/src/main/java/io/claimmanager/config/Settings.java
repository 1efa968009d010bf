package io.claimmanager.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.nifi.util.NiFiProperties;

/**
 * Everything that the repositories read from nifi.properties, checked before any of it is used.
 *
 * @param segmentSize the length at which a content file takes no further FlowFiles
 * @param configuredReserve the free space to keep on each volume, if it is not to follow the volume's size
 */
public record Settings(
        Path flowFileDirectory,
        SortedMap<String, Path> containers,
        Durability durability,
        long segmentSize,
        Duration segmentIdleTime,
        Duration checkpointInterval,
        Duration reconcileInterval,
        int reclaimersPerContainer,
        boolean retainOrphans,
        int fieldCacheCharacters,
        Optional<Long> configuredReserve,
        ArchiveSettings archive) {

    public static final String FLOWFILE_REPOSITORY = "io.claimmanager.DurableFlowFileRepository";
    public static final String CONTENT_REPOSITORY = "io.claimmanager.DurableContentRepository";

    public static final String PREFIX = "nifi.claim.manager.";
    public static final String DURABILITY = PREFIX + "durability";
    public static final String RECLAIMERS = PREFIX + "reclaimers.per.container";
    public static final String SEGMENT_IDLE_TIME = PREFIX + "segment.idle.time";
    public static final String RESERVE = PREFIX + "free.space.reserve";
    public static final String RECONCILE_INTERVAL = PREFIX + "reconcile.interval";

    /** NiFi's own appendable size. */
    public static final long STOCK_SEGMENT_SIZE = 50 * 1024;

    private static final List<String> OWN_PROPERTIES =
            List.of(DURABILITY, RECLAIMERS, SEGMENT_IDLE_TIME, RESERVE, RECONCILE_INTERVAL, ArchiveSettings.MAX_SIZE);
    private static final long LARGEST_SEGMENT = 100L << 20;
    private static final long LARGEST_DEFAULT_RESERVE = 1L << 30;
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(1);

    /** Reads the settings of a starting node, in which both repositories must be ours. */
    public static Settings forNode(NiFiProperties properties) {
        PropertyReader in = new PropertyReader(properties);
        requireOurs(in, NiFiProperties.FLOWFILE_REPOSITORY_IMPLEMENTATION, FLOWFILE_REPOSITORY);
        requireOurs(in, NiFiProperties.CONTENT_REPOSITORY_IMPLEMENTATION, CONTENT_REPOSITORY);
        return read(properties, Path::toAbsolutePath);
    }

    /** Reads the settings of a stopped node, stock or ours, whose relative paths start at its home. */
    public static Settings forHome(NiFiProperties properties, Path home) {
        return read(properties, home.toAbsolutePath()::resolve);
    }

    /** Returns the free bytes below which a volume of the given size takes no new data. */
    public long reserve(long capacity) {
        return configuredReserve.orElse(Math.min(LARGEST_DEFAULT_RESERVE, capacity / 25));
    }

    private static Settings read(NiFiProperties properties, UnaryOperator<Path> absolute) {
        PropertyReader in = new PropertyReader(properties);
        for (String key : properties.getPropertyKeys()) {
            if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) && !OWN_PROPERTIES.contains(key)) {
                throw in.invalid(key, "There is no such property. Remove it, or use one of " + OWN_PROPERTIES + ".");
            }
        }
        requireStock(in, "nifi.swap.manager.implementation", "org.apache.nifi.controller.FileSystemSwapManager");
        requireStock(
                in,
                "nifi.flowfile.repository.wal.implementation",
                "org.apache.nifi.wali.SequentialAccessWriteAheadLog",
                "org.apache.nifi.wali.EncryptedSequentialAccessWriteAheadLog");

        Map<Path, String> taken = new HashMap<>();
        Path flowFileDirectory = directory(in, NiFiProperties.FLOWFILE_REPOSITORY_DIRECTORY, absolute, taken);
        String prefix = NiFiProperties.REPOSITORY_CONTENT_PREFIX;
        SortedMap<String, Path> containers = new TreeMap<>();
        properties.getPropertyKeys().stream()
                .filter(key -> key.startsWith(prefix))
                .sorted()
                .forEach(key -> containers.put(key.substring(prefix.length()), directory(in, key, absolute, taken)));
        if (containers.isEmpty()) {
            throw in.invalid(prefix + "default", "Set it to the directory for content.");
        }

        return new Settings(
                flowFileDirectory,
                Collections.unmodifiableSortedMap(containers),
                durability(in),
                Math.min(
                        LARGEST_SEGMENT,
                        in.size(NiFiProperties.MAX_APPENDABLE_CLAIM_SIZE).orElse(STOCK_SEGMENT_SIZE)),
                in.period(SEGMENT_IDLE_TIME, SHORTEST_INTERVAL).orElse(Duration.ofSeconds(5)),
                in.period(NiFiProperties.FLOWFILE_REPOSITORY_CHECKPOINT_INTERVAL, SHORTEST_INTERVAL)
                        .orElse(Duration.ofSeconds(20)),
                in.period(RECONCILE_INTERVAL, Duration.ofSeconds(1)).orElse(Duration.ofMinutes(10)),
                in.number(RECLAIMERS, 1, 64).orElse(1),
                in.flag("nifi.flowfile.repository.retain.orphaned.flowfiles").orElse(true),
                in.number("nifi.flowfile.repository.wal.cache.characters", 0, Integer.MAX_VALUE)
                        .orElse(10_000_000),
                in.size(RESERVE),
                ArchiveSettings.read(in));
    }

    private static Durability durability(PropertyReader in) {
        Durability chosen = in.parse(
                        DURABILITY,
                        "Set it to ingest, every-commit or periodic.",
                        value -> Arrays.stream(Durability.values())
                                .filter(mode -> mode.value().equalsIgnoreCase(value))
                                .findAny()
                                .orElse(null))
                .orElse(Durability.INGEST);
        boolean flowFileSync =
                in.flag(NiFiProperties.FLOWFILE_REPOSITORY_ALWAYS_SYNC).orElse(false);
        boolean contentSync = in.flag("nifi.content.repository.always.sync").orElse(false);
        return flowFileSync || contentSync ? Durability.EVERY_COMMIT : chosen;
    }

    private static Path directory(
            PropertyReader in, String key, UnaryOperator<Path> absolute, Map<Path, String> taken) {
        String cure = "Set it to a directory.";
        Path path = in.parse(key, cure, value -> absolute.apply(Path.of(value)).normalize())
                .orElseThrow(() -> in.invalid(key, cure));
        String other = taken.put(path, key);
        if (other != null) {
            throw in.invalid(key, "That directory is also " + other + ". Give each its own.");
        }
        return path;
    }

    private static void requireOurs(PropertyReader in, String key, String ours) {
        if (!in.text(key).equals(ours)) {
            throw in.invalid(
                    key,
                    "The claim manager's two repositories only work together: set it to " + ours
                            + ", or go back to NiFi's own for both with 'claim-manager uninstall'.");
        }
    }

    private static void requireStock(PropertyReader in, String key, String... accepted) {
        if (!in.text(key).isEmpty() && !List.of(accepted).contains(in.text(key))) {
            throw in.invalid(key, "The claim manager reads NiFi's own format only: set it to " + accepted[0] + ".");
        }
    }
}
