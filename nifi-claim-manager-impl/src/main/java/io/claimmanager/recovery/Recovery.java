package io.claimmanager.recovery;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.References;
import io.claimmanager.flowfile.SwapDirectory;
import io.claimmanager.flowfile.SwapFile;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.StockGuard;
import io.claimmanager.journal.Watermark;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.layout.DatedDirectories;
import io.claimmanager.layout.HoleMarkers;
import io.claimmanager.layout.SetAside;
import io.claimmanager.status.Alerts;
import io.claimmanager.sync.ParallelSyncs;
import io.claimmanager.sync.SegmentAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.util.NiFiProperties;
import org.jspecify.annotations.Nullable;

/**
 * Brings the disk in line with a {@link StoredNode}. Every refusal comes before the first change, and every step can be
 * cut short and run again. The caller holds the directory locks, and checkpoints next.
 */
public final class Recovery {

    /** Above any number that NiFi's own counter reaches, and far below those that a file name can hold. */
    private static final long LOWEST_NUMBER = 1L << 32;

    private static final long HIGHEST_NUMBER = 1L << 56;

    /**
     * A node that is ready for its first checkpoint.
     *
     * @param repository the identity that its journals and containers share
     * @param firstNumber above that of every segment in use
     */
    public record Recovered(StoredNode stored, long lastTransaction, long repository, long firstNumber) {}

    private final Settings settings;
    private final Disk disk;
    private final ResourceClaimManager claims;
    private final Alerts alerts;
    private final long nowMillis;

    public Recovery(Settings settings, Disk disk, ResourceClaimManager claims, Alerts alerts, long nowMillis) {
        this.settings = settings;
        this.disk = disk;
        this.claims = claims;
        this.alerts = alerts;
        this.nowMillis = nowMillis;
    }

    /** Returns where the ends of journals, and stale swap files, are kept. */
    public static DatedDirectories keptAside(Disk disk, Path flowFileDirectory) {
        return new DatedDirectories(disk, flowFileDirectory.resolve("recovery"));
    }

    public Recovered run() throws IOException {
        StoredNode stored = StoredNode.read(settings, disk, claims);
        Containers containers = new Containers(settings, disk);
        Set<ResourceClaim> referenced = stored.references().counts().keySet();
        ContentVerifier verifier = new ContentVerifier(containers);
        for (String name : referenced.stream().map(ResourceClaim::getContainer).collect(Collectors.toSet())) {
            verifier.requirePresent(name);
        }

        JournalEnd end = stored.end();
        if (end != null) {
            requireNotExchanged(containers, end.opening().repository());
        }
        JournalDirectory journals = JournalDirectory.of(disk, settings.flowFileDirectory());
        disk.syncDirectory(Disk.parentOf(settings.flowFileDirectory()));
        disk.createDirectory(stored.references().swapDirectory().path());
        disk.createDurableDirectory(journals.path());
        if (end != null) {
            cutJournals(journals, end);
        }
        for (Container container : containers.all()) {
            restoreSetAside(container, end, referenced);
        }

        ThreadLocalRandom random = ThreadLocalRandom.current();
        long repository =
                end == null ? random.nextLong(Long.MAX_VALUE) : end.opening().repository();
        long highest = end == null ? LOWEST_NUMBER : end.opening().nextNumber();
        long last = stored.lastTransaction();
        try (ParallelSyncs syncs = new ParallelSyncs()) {
            if (end != null && (!end.checked().isEmpty() || end.fault() != null)) {
                for (Container container : containers.all()) {
                    new ContentRepair(container, syncs, nowMillis).rewrite(end.verified());
                }
                // Checksums can reach into the uncommitted bytes that are cut next, so they must not be checked again.
                // That includes those which only the watermark of an undone commit had vouched for.
                last = Watermark.append(journals, end.kept().journal(), last);
            }
            tidySwapFiles(stored); // only now is a swap-in sure to stay
            for (Container container : containers.all()) {
                highest = Math.max(highest, repair(container, stored, referenced, container.id(repository), syncs));
            }
        }
        // The gap passes over numbers that the last run used for segments which are already archived or gone.
        return new Recovered(stored, last, repository, highest + random.nextInt(1 << 20, 1 << 21));
    }

    /** Under another container's name, every file would look dead. */
    private static void requireNotExchanged(Containers containers, long repository) throws IOException {
        for (Container container : containers.all()) {
            String id = container.readId();
            for (Container other : containers.all()) {
                if (!other.equals(container) && other.id(repository).equals(id)) {
                    throw new IOException(("%s is configured as the container '%s', but it holds the content of '%s'."
                                    + " Nothing was changed. Check the mounts, and the %s* properties.")
                            .formatted(
                                    container.root(),
                                    container.name(),
                                    other.name(),
                                    NiFiProperties.REPOSITORY_CONTENT_PREFIX));
                }
            }
        }
    }

    private void cutJournals(JournalDirectory journals, JournalEnd end) throws IOException {
        DatedDirectories aside = keptAside(disk, settings.flowFileDirectory());
        long cut = new JournalRepair(journals, aside, nowMillis).cutTo(end);
        if (cut > 0) {
            alerts.warn(
                    "recovery",
                    ("NiFi did not stop cleanly, and the last commits were not whole on disk (%s). Recovery kept"
                                    + " everything up to transaction %d and undid %d later commits, none of which had"
                                    + " passed a barrier. The %d journal bytes that it cut are in %s. Nothing needs"
                                    + " doing.")
                            .formatted(
                                    Objects.requireNonNullElse(end.fault(), "the journal ends in a torn write"),
                                    end.transaction(),
                                    end.undone(),
                                    cut,
                                    aside.parent().resolve(Long.toString(nowMillis))));
        }
    }

    private void tidySwapFiles(StoredNode stored) throws IOException {
        References references = stored.references();
        SwapDirectory swap = references.swapDirectory();
        SwapSurvey survey = stored.swapSurvey();
        for (Path file : survey.stale()) {
            disk.move(
                    file,
                    keptAside(disk, settings.flowFileDirectory())
                            .create(nowMillis)
                            .resolve(file.getFileName()));
        }
        for (Path file : survey.unclaimed()) {
            Path target = swap.unclaimed().resolve(file.getFileName());
            disk.createDurableDirectory(swap.unclaimed());
            disk.publish(file, target);
            if (!survey.unreadable().contains(file)) {
                references.add(SwapFile.read(target, swap));
            }
        }
        if (stored.end() == null) {
            for (String location : references.recorded().swapLocations()) {
                disk.sync(Path.of(location));
            }
        }
        disk.syncDirectory(swap.path());
        if (!survey.unclaimed().isEmpty()) {
            alerts.warn(
                    "unclaimed swap files",
                    ("%d swap files in %s are not known to the FlowFile repository, so their FlowFiles are in no queue."
                                    + " Their content is kept. Delete the files and restart to give that content up.")
                            .formatted(survey.unclaimed().size(), swap.unclaimed()));
        }
        if (!survey.unreadable().isEmpty()) {
            alerts.error(
                    "unreadable swap files",
                    ("These swap files cannot be read: %s. Nobody can tell which content they need, so none from before"
                                    + " this start is destroyed. Restore or delete them, then restart.")
                            .formatted(survey.unreadable()));
        }
    }

    private void restoreSetAside(Container container, @Nullable JournalEnd end, Set<ResourceClaim> referenced)
            throws IOException {
        Set<SegmentAddress> checked = end == null ? Set.of() : end.checked();
        new SetAside(container)
                .restore(segment -> checked.contains(segment) || referenced.contains(segment.claim(claims)));
    }

    /** Returns the highest segment number in the container. */
    private long repair(
            Container container, StoredNode stored, Set<ResourceClaim> referenced, String id, ParallelSyncs syncs)
            throws IOException {
        JournalEnd end = stored.end();
        ContentRepair repair = new ContentRepair(container, syncs, nowMillis);
        List<SegmentAddress> segments = container.activeSegments();
        boolean paired = id.equals(container.readId());
        if (end == null || !paired) {
            disk.syncDirectory(Disk.parentOf(container.root()));
            repair.syncAll(segments);
        }
        boolean known = stored.swapSurvey().unreadable().isEmpty();
        String cause = known ? whyUnexplained(stored, container, paired) : null;
        if (end != null) { // what is set aside stays whole: the FlowFiles that are missing may need any of it
            List<SegmentAddress> ours = segments.stream()
                    .filter(segment -> (paired && cause == null) || referenced.contains(segment.claim(claims)))
                    .toList();
            repair.cutUnfinished(ours, end, known ? stored.references()::of : unknown -> Map.of(), claims);
        }
        if (cause != null) {
            setAside(
                    container,
                    segments.stream()
                            .filter(segment -> !referenced.contains(segment.claim(claims)))
                            .toList(),
                    cause);
        }
        if (!paired) {
            container.writeId(id);
        }
        return segments.stream()
                .mapToLong(SegmentAddress::number)
                .filter(number -> number < HIGHEST_NUMBER)
                .max()
                .orElse(0);
    }

    /** Returns why content that nothing refers to may be needed all the same, or null if it is plainly dead. */
    private @Nullable String whyUnexplained(StoredNode stored, Container container, boolean paired) throws IOException {
        if (!stored.complete()) {
            return "the FlowFile repository in " + settings.flowFileDirectory() + " is new, empty or incomplete";
        }
        if (stored.end() == null) { // the FlowFile repository that belongs to holed files has the guard
            boolean guarded = new StockGuard(JournalDirectory.of(disk, settings.flowFileDirectory())).isUp();
            return !guarded && new HoleMarkers(container).markAnyFile()
                    ? "the FlowFile repository in " + settings.flowFileDirectory() + " is older than the content"
                    : null;
        }
        if (!paired) {
            return container.root() + " was last used with another FlowFile repository, or with none";
        }
        List<String> missing = stored.swapSurvey().missing();
        return missing.isEmpty() ? null : "these swap files, and so their FlowFiles, are missing: " + missing;
    }

    private void setAside(Container container, List<SegmentAddress> segments, String cause) throws IOException {
        if (!segments.isEmpty()) {
            Path directory = new SetAside(container).move(segments, nowMillis);
            alerts.error(
                    "unexplained " + container.name(),
                    ("No FlowFile refers to %d content files, and %s. They are kept in %s for the archive's retention"
                                    + " period. If a volume is not mounted, stop NiFi, mount it and start again: the"
                                    + " files that it needs then come back by themselves.")
                            .formatted(segments.size(), cause, directory));
        }
    }
}
