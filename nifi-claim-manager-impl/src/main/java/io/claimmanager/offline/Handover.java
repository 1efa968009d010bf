package io.claimmanager.offline;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.SwapFile;
import io.claimmanager.journal.Ballast;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.RecordEncoder;
import io.claimmanager.journal.RecordedState;
import io.claimmanager.journal.SnapshotWriter;
import io.claimmanager.journal.StockGuard;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.layout.DirectoryLocks;
import io.claimmanager.layout.HoleMarkers;
import io.claimmanager.recovery.Recovery;
import io.claimmanager.recovery.StoredNode;
import io.claimmanager.status.Alerts;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Ranges;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;

/**
 * Hands a stopped node's repositories back to NiFi's own classes.
 *
 * <pre>
 * recover, copy live ranges, rewrite swap files, checkpoint, delete holed files, delete markers, lower the guard
 * </pre>
 *
 * Each step is durable before the next relies on it. Between any two our repositories can start, NiFi's refuse to
 * while a hole is left, and another run goes on from there. On a tight disk the steps repeat, a batch at a time.
 */
public final class Handover {
    private static final long SPARE_BYTES = 1 << 20;

    /**
     * What a handover has to do.
     *
     * @param recoverable false if our repositories never got as far as using these directories
     * @param bytesToCopy the live bytes in the files that have holes
     */
    public record Plan(boolean recoverable, int holedFiles, long bytesToCopy) {}

    /** What the caller does while the repositories are plain and still locked. */
    @FunctionalInterface
    public interface Switch {
        void run(Plan done) throws IOException;
    }

    private final Settings settings;
    private final Disk disk;
    private final InstantSource clock;
    private final Progress progress;
    private final Containers containers;
    private final JournalDirectory journals;
    private final Alerts alerts;
    private final ResourceClaimManager claims = new StandardResourceClaimManager();

    public Handover(Settings settings, Disk disk, InstantSource clock, Progress progress) {
        this.settings = settings;
        this.disk = disk;
        this.clock = clock;
        this.progress = progress;
        containers = new Containers(settings, disk);
        journals = JournalDirectory.of(disk, settings.flowFileDirectory());
        alerts = new Alerts(clock);
    }

    /** Returns what {@link #run} would do, or throws why it would refuse. Changes nothing. */
    public Plan plan() throws IOException {
        if (!new Leftovers(settings, disk).exist()) {
            return new Plan(false, 0, 0);
        }
        progress.begin("Reading the FlowFile repository");
        StoredNode stored = StoredNode.read(settings, disk, claims);
        List<SegmentAddress> holed = HoledSegments.list(containers);
        boolean guarded = new StockGuard(journals).isUp();
        for (Container container : containers.all()) {
            boolean used = container.readId() != null;
            if (!stored.complete() && (used || guarded || !holed.isEmpty())) {
                throw new IOException(("The FlowFile repository in %s is empty or incomplete, so nobody can tell which"
                                + " content is needed. If its volume is not mounted, mount it. If it is gone for good,"
                                + " start and stop NiFi once. Then try again.")
                        .formatted(settings.flowFileDirectory()));
            }
            if (!guarded && stored.end() == null && new HoleMarkers(container).markAnyFile()) {
                throw new IOException(
                        ("The FlowFile repository in %s does not know of the holes in %s, so it is not the"
                                        + " one that last ran with that content. Mount or configure that one, and try again.")
                                .formatted(settings.flowFileDirectory(), container.root()));
            }
            if (guarded && !used) {
                throw new IOException(("Some content files have holes, and %s may hide them: its volume is probably not"
                                + " mounted. Mount it and try again. If that container is new, or gone for good, create"
                                + " an empty file %s.")
                        .formatted(container.root(), container.idFile()));
            }
        }
        if (!holed.isEmpty() && !stored.swapSurvey().unreadable().isEmpty()) {
            throw HoledSegments.unreadable(stored.swapSurvey().unreadable());
        }
        if (!holed.isEmpty()
                && stored.end() != null
                && !stored.swapSurvey().missing().isEmpty()) {
            throw new IOException(("These swap files are missing, and their content would not be copied: %s. Restore"
                            + " them, or start and stop NiFi once to give up their FlowFiles. Then try again.")
                    .formatted(stored.swapSurvey().missing()));
        }
        long bytes = HoledSegments.live(holed, stored.references(), claims).values().stream()
                .flatMap(ranges -> ranges.list().stream())
                .mapToLong(Ranges.Range::length)
                .sum();
        return new Plan(stored.complete(), holed.size(), bytes);
    }

    /** Makes the repositories plain, has the caller switch the node over, and removes our files. */
    public void run(Switch toStock) throws IOException {
        Leftovers leftovers = new Leftovers(settings, disk);
        if (!leftovers.exist()) {
            toStock.run(plan());
            return;
        }
        try (DirectoryLocks locks = DirectoryLocks.acquire(settings, disk)) {
            Plan plan = plan();
            if (plan.recoverable()) {
                disk.delete(Ballast.file(settings.flowFileDirectory()));
                do {
                    convertBatch();
                } while (!HoledSegments.list(containers).isEmpty());
                new StockGuard(journals).lower();
                disk.syncDirectory(journals.path()); // also if a run that was killed had lowered it
            }
            toStock.run(plan);
            leftovers.remove();
        }
    }

    private void convertBatch() throws IOException {
        progress.begin("Recovering");
        RepositoryRecordSerdeFactory serdes = new StandardRepositoryRecordSerdeFactory(claims);
        SnapshotWriter snapshots =
                SnapshotWriter.checked(disk, settings.flowFileDirectory(), new RecordEncoder(serdes.createSerDe(null)));
        Recovery.Recovered recovered = new Recovery(settings, disk, claims, alerts, clock.millis()).run();
        HoledSegments holed = new HoledSegments(containers, recovered.stored().references(), claims, progress);
        holed.copy(HoledSegments.list(containers), headroom(recovered.stored()));
        RecordedState.Copy state = holed.repoint();

        progress.begin("Writing a checkpoint");
        new StockCheckpoint(snapshots, serdes).write(recovered.lastTransaction() + 1, state);
        holed.delete();
    }

    /** Returns the room to leave for a new snapshot and longer swap files, which may share a volume with content. */
    private long headroom(StoredNode stored) throws IOException {
        long snapshot = 0;
        for (Path directory : List.of(settings.flowFileDirectory(), journals.path())) {
            for (String name : disk.list(directory)) {
                snapshot += size(directory.resolve(name));
            }
        }
        long swapped = 0;
        long largest = 0;
        for (SwapFile file : stored.references().swapFiles()) {
            long size = size(file.path());
            swapped += size;
            largest = Math.max(largest, size);
        }
        return SPARE_BYTES + snapshot + largest + (snapshot + swapped) / 8; // the copies have longer names
    }

    private long size(Path file) throws IOException {
        Disk.Status status = disk.status(file);
        return status == null ? 0 : status.size();
    }
}
