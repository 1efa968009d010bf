package io.claimmanager;

import io.claimmanager.api.ClaimManager;
import io.claimmanager.claim.GatedClaimManager;
import io.claimmanager.config.Settings;
import io.claimmanager.content.ContentCounts;
import io.claimmanager.content.ReadHandles;
import io.claimmanager.content.Readers;
import io.claimmanager.content.SegmentPool;
import io.claimmanager.content.Transfers;
import io.claimmanager.content.UnfinishedSegments;
import io.claimmanager.content.Writers;
import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.Claimants;
import io.claimmanager.flowfile.Committer;
import io.claimmanager.flowfile.QueueLoader;
import io.claimmanager.flowfile.Recorder;
import io.claimmanager.flowfile.References;
import io.claimmanager.flowfile.Swapper;
import io.claimmanager.journal.Ballast;
import io.claimmanager.journal.Checkpointer;
import io.claimmanager.journal.Journal;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.RecordEncoder;
import io.claimmanager.journal.SnapshotWriter;
import io.claimmanager.journal.StockGuard;
import io.claimmanager.journal.TransactionWriter;
import io.claimmanager.layout.Containers;
import io.claimmanager.layout.DirectoryLocks;
import io.claimmanager.monitor.Monitoring;
import io.claimmanager.reclaim.FileLocks;
import io.claimmanager.reclaim.Holes;
import io.claimmanager.reclaim.ReclaimContext;
import io.claimmanager.reclaim.Reclaiming;
import io.claimmanager.reclaim.Tally;
import io.claimmanager.recovery.Recovery;
import io.claimmanager.status.Alerts;
import io.claimmanager.status.NodeStatus;
import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.FailStopDisk;
import io.claimmanager.sync.ParallelSyncs;
import io.claimmanager.sync.RecentReads;
import io.claimmanager.sync.SyncState;
import io.claimmanager.task.Tasks;
import io.claimmanager.task.Trigger;
import io.claimmanager.usage.DestructionRule;
import io.claimmanager.usage.Usages;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;

/** The composition root: everything that one NiFi node's two repositories share, from recovery to shutdown. */
final class Node implements Closeable {

    private static final Duration HOUSEKEEPING = Duration.ofSeconds(1);
    private static final Duration ONLY_WHEN_ASKED = Duration.ofHours(1);

    final Settings settings;
    final Disk disk;
    final Alerts alerts;
    final Containers containers;
    final ClaimManager manager;
    final References references;
    final Swapper swapper;
    final Committer committer;
    final QueueLoader loader;
    final Checkpointer checkpointer;
    final Writers writers;
    final Readers readers;
    final Transfers transfers;
    final ContentCounts counts;
    final Reclaiming reclaiming;
    final NodeStatus status;

    private final Shutdown shutdown;

    private Node(
            Settings settings,
            Environment environment,
            ResourceClaimManager host,
            RecordEncoder encoder,
            Shutdown shutdown)
            throws IOException {
        this.settings = settings;
        this.shutdown = shutdown;
        InstantSource clock = environment.clock();
        Path directory = settings.flowFileDirectory();
        alerts = new Alerts(clock);
        SyncState state = new SyncState(alerts);
        disk = new FailStopDisk(environment.disk(), state);
        containers = new Containers(settings, disk);

        shutdown.add(DirectoryLocks.acquire(settings, disk));
        Ballast ballast = new Ballast(disk, settings);
        ballast.dropIfShort();
        SnapshotWriter snapshots = SnapshotWriter.checked(disk, directory, encoder);
        Recovery.Recovered recovered = new Recovery(settings, disk, host, alerts, clock.millis()).run();
        references = recovered.stored().references();

        // The journal and its barrier
        JournalDirectory journals = JournalDirectory.of(disk, directory);
        Journal journal = shutdown.own(
                new Journal(journals, encoder, state, ballast, recovered.repository(), recovered.lastTransaction()));
        Barrier barrier = new Barrier(journal, state, shutdown.own(new ParallelSyncs()));

        // The manager and the rule
        manager = GatedClaimManager.onLedger(host, barrier);
        DestructionRule rule = new DestructionRule(manager, state);
        if (!recovered.stored().swapSurvey().unreadable().isEmpty()) {
            rule.doubtBefore(recovered.firstNumber());
        }
        Trigger barrierTrigger = new Trigger();
        Usages usages = new Usages(manager, rule, barrierTrigger);
        references.counts().forEach((segment, count) -> usages.register(segment).record(count, -1));

        // Reclaiming
        ReadHandles handles = shutdown.own(new ReadHandles());
        ReclaimContext context = new ReclaimContext(
                settings,
                clock,
                environment.scheduler().patience(),
                manager,
                usages,
                rule,
                handles,
                new FileLocks(),
                new Tally(alerts),
                alerts);
        Holes holes = new Holes(new StockGuard(journals));
        reclaiming = new Reclaiming(
                containers, context, holes, references, Recovery.keptAside(disk, directory), barrierTrigger);
        reclaiming.loadHoles();

        // Content
        Trigger flusher = new Trigger();
        Trigger finisher = new Trigger();
        Trigger preparer = new Trigger();
        RecentReads reads = new RecentReads();
        UnfinishedSegments segments = shutdown.own(
                new UnfinishedSegments(manager, usages, clock, state, flusher, finisher, recovered.firstNumber()));
        SegmentPool pool = new SegmentPool(segments, reclaiming.rooms(), clock, settings.segmentIdleTime(), preparer);
        writers = new Writers(pool, manager);
        readers = new Readers(containers, usages, handles, reads);
        transfers = new Transfers(writers, readers, settings.durability());
        counts = new ContentCounts(manager, usages, writers);
        manager.addPurgeHook(() -> {
            segments.discardAll();
            pool.sealUnused();
            reclaiming.purge();
        });

        // FlowFiles
        Recorder recorder = new Recorder(new TransactionWriter(journal, journals, encoder, state), references, usages);
        swapper = new Swapper(recorder, references, new Claimants(manager, usages, alerts), barrier, state);
        committer = new Committer(settings.durability(), swapper, journal, reads, reclaiming.reserve());
        loader = new QueueLoader(swapper, settings.retainOrphans(), alerts);
        checkpointer = new Checkpointer(journal, snapshots, references.recorded(), segments::describe, barrier, state);
        checkpointer.checkpoint();

        // Shutdown runs in the reverse order of what follows.
        shutdown.add(() -> {
            journal.stopChanges();
            pool.close();
            if (!state.hasFailed()) {
                barrier.settle();
                reclaiming.finish();
                segments.finishStep();
                checkpointer.checkpoint();
            }
        });
        shutdown.add(journal::recordArrivals);
        Tasks tasks = new Tasks(environment.scheduler());
        shutdown.add(tasks::stop);
        shutdown.add(manager::stopWaiting);
        Trigger checkpoint = new Trigger();
        barrierTrigger.add(tasks.schedule("Barrier", Barrier.INTERVAL, () -> {
            if (checkpointer.isOverdue()) {
                checkpoint.run();
            }
            journal.recordArrivals();
            return barrier.step();
        }));
        checkpoint.add(tasks.schedule("Checkpoint", settings.checkpointInterval(), checkpointer::step));
        preparer.add(tasks.schedule("Preparer", ONLY_WHEN_ASKED, pool::prepareStep));
        flusher.add(tasks.schedule("Write-back", ONLY_WHEN_ASKED, segments::writeBackStep));
        finisher.add(tasks.schedule("Finisher", HOUSEKEEPING, segments::finishStep));
        tasks.schedule("Sealer", ReadHandles.INTERVAL, () -> pool.sealStep() + handles.step());
        tasks.schedule("Ballast", HOUSEKEEPING, ballast::step);
        reclaiming.schedule(tasks, barrier);
        status = new LiveStatus(context, state, barrier, reclaiming, references);
        shutdown.add(Monitoring.register(status));
    }

    /** Recovers a node and starts its background work. Nothing is destroyed before {@link Reclaiming#start()}. */
    static Node open(Settings settings, Environment environment, ResourceClaimManager host) throws IOException {
        RecordEncoder encoder = HostCheck.check(host);
        Shutdown shutdown = new Shutdown();
        try {
            return new Node(settings, environment, host, encoder, shutdown);
        } catch (IOException | RuntimeException | Error e) {
            try {
                shutdown.close();
            } catch (IOException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        shutdown.close();
    }
}
