package io.claimmanager.offline;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.References;
import io.claimmanager.flowfile.SwapDirectory;
import io.claimmanager.flowfile.SwapFile;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.offline.Report.ContainerUse;
import io.claimmanager.offline.Report.ContentFile;
import io.claimmanager.offline.Report.Damage;
import io.claimmanager.offline.Report.Queue;
import io.claimmanager.offline.Report.Writer;
import io.claimmanager.recovery.JournalEnd;
import io.claimmanager.recovery.StoredNode;
import io.claimmanager.recovery.SwapSurvey;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Ranges;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.apache.nifi.util.NiFiProperties;

/** Looks over a stopped node, stock or ours, as its next start will find it. Changes no file. */
public final class Inspection {
    private final Settings settings;
    private final Disk disk;
    private final Progress progress;
    private final Containers containers;
    private final Map<String, Inventory> inventories = new LinkedHashMap<>();
    private final List<String> problems = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Census census;
    private int swapFiles;

    private Inspection(Settings settings, Disk disk, Progress progress) {
        this.settings = settings;
        this.disk = disk;
        this.progress = progress;
        containers = new Containers(settings, disk);
        census = new Census(containers, inventories);
    }

    public static Report of(Settings settings, Disk disk, Progress progress) throws IOException {
        return new Inspection(settings, disk, progress).run();
    }

    private Report run() throws IOException {
        for (Container container : containers.all()) {
            inventories.put(container.name(), new Inventory(container, progress));
        }
        Path directory = settings.flowFileDirectory();
        long flowFileBytes = Inventory.diskBytes(disk, directory); // also throws if we may not look
        Writer writer = readFlowFiles();
        checkContainers();
        List<Damage> damaged = census.damaged();
        if (!damaged.isEmpty()) {
            problems.add(("The content of %,d FlowFiles is missing or short. NiFi drops each when it next reads it."
                            + " To keep them, restore those files before starting it.")
                    .formatted(damaged.size()));
        }
        for (Path kept : new Leftovers(settings, disk).keptAside()) {
            notes.add("Recovery has kept data aside in " + kept + ".");
        }

        Map<SegmentAddress, Ranges> live = census.live();
        List<ContentFile> unreferenced = new ArrayList<>();
        List<ContainerUse> uses = inventories.values().stream()
                .map(inventory -> inventory.use(live, unreferenced))
                .toList();
        unreferenced.sort(
                Comparator.comparingLong(ContentFile::diskBytes).reversed().thenComparing(ContentFile::path));
        List<Queue> queues = census.queues();
        long count = queues.stream().mapToLong(Queue::flowFiles).sum();
        return new Report(
                new Report.FlowFiles(directory.toString(), writer, count, swapFiles, flowFileBytes),
                uses,
                queues,
                writer == Writer.UNKNOWN ? List.of() : unreferenced,
                damaged,
                problems,
                notes);
    }

    private Writer readFlowFiles() throws IOException {
        progress.begin("Reading the FlowFile repository");
        StoredNode stored;
        try {
            stored = StoredNode.read(settings, disk, new StandardResourceClaimManager());
        } catch (IOException e) {
            problems.add(String.valueOf(e.getMessage()));
            notes.add("No FlowFile could be read, so all content is counted as unreferenced. Delete none of it.");
            return Writer.UNKNOWN;
        }
        countQueued(stored.references());
        checkSwapFiles(stored.swapSurvey(), countSwapped(stored.references()));

        JournalEnd end = stored.end();
        if (end != null && end.undone() > 0) {
            notes.add(("NiFi did not stop cleanly. Recovery will undo its last %,d commits, none of which had passed a"
                            + " barrier. The figures are those after recovery.")
                    .formatted(end.undone()));
        }
        if (!stored.complete() && inventories.values().stream().anyMatch(Inventory::hasSegments)) {
            problems.add(("There is content, but the FlowFile repository in %s is empty or incomplete. If its volume is"
                            + " not mounted, mount it before starting NiFi, which would discard that content.")
                    .formatted(settings.flowFileDirectory()));
        }
        if (end != null) {
            return Writer.CLAIM_MANAGER;
        }
        return stored.lastTransaction() < 0 && !stored.complete() ? Writer.NOBODY : Writer.STOCK;
    }

    private void countQueued(References references) throws IOException {
        Map<String, List<FlowFileRecord>> byQueue = new HashMap<>();
        for (SerializedRepositoryRecord record : references.recorded().flowFiles()) {
            byQueue.computeIfAbsent(String.valueOf(record.getQueueIdentifier()), key -> new ArrayList<>())
                    .add(record.getFlowFileRecord());
        }
        for (Map.Entry<String, List<FlowFileRecord>> queue : byQueue.entrySet()) {
            census.addQueued(queue.getKey(), queue.getValue());
        }
    }

    /** Returns the swap files whose summary could be read, but not the rest. Decoding them takes all cores. */
    private List<Path> countSwapped(References references) throws IOException {
        List<Path> files = references.swapFiles().stream().map(SwapFile::path).toList();
        swapFiles = files.size();
        AtomicInteger done = new AtomicInteger();
        try {
            return files.parallelStream()
                    .filter(file -> {
                        progress.update("Reading swap files", done.getAndIncrement(), files.size());
                        return !tryToCount(file, references.swapDirectory());
                    })
                    .toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private boolean tryToCount(Path file, SwapDirectory directory) {
        List<FlowFileRecord> flowFiles;
        try {
            flowFiles = directory.flowFiles(file);
        } catch (IOException | RuntimeException unreadable) {
            return false;
        }
        try {
            synchronized (census) {
                census.addSwapped(String.valueOf(SwapDirectory.queue(file)), flowFiles);
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void checkSwapFiles(SwapSurvey survey, List<Path> alsoUnreadable) {
        TreeSet<Path> unreadable = new TreeSet<>(survey.unreadable());
        unreadable.addAll(alsoUnreadable);
        for (Path file : unreadable) {
            problems.add(("The swap file %s cannot be read, so its FlowFiles are not counted and their content looks"
                            + " unreferenced. Restore it from a backup, or delete it to give them up.")
                    .formatted(file));
        }
        for (String location : survey.missing()) {
            problems.add("The swap file %s is missing, and its FlowFiles with it. Restore it before starting NiFi."
                    .formatted(location));
        }
        for (Path file : survey.unclaimed()) {
            problems.add(("The FlowFile repository does not know the swap file %s, so NiFi queues none of its"
                            + " FlowFiles. They are counted here. Delete the file to give them up.")
                    .formatted(file));
        }
    }

    private void checkContainers() throws IOException {
        for (String name : new TreeSet<>(census.containersInUse())) {
            Container container = containers.find(name);
            if (container == null) {
                problems.add("FlowFiles have content in the container '%s', but %s is not set. Put that line back."
                        .formatted(name, NiFiProperties.REPOSITORY_CONTENT_PREFIX + name));
            } else if (container.sections().isEmpty()) {
                problems.add(("FlowFiles have content in %s, but that directory is empty or missing: its volume is"
                                + " probably not mounted. Mount it before starting NiFi.")
                        .formatted(container.root()));
            }
        }
    }
}
