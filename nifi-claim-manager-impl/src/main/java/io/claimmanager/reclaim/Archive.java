package io.claimmanager.reclaim;

import io.claimmanager.disk.Disk;
import io.claimmanager.layout.Container;
import io.claimmanager.sync.SegmentAddress;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/**
 * One container's archived files: moving them in and back out, deleting them, and keeping their index true. A file
 * gets here only through the destruction rule, and leaves as soon as anything refers to it again. Each change of a
 * file happens under its {@link FileLocks lock}. {@link ArchivePolicy} decides what to keep.
 */
final class Archive {

    static final Comparator<SegmentAddress> BY_AGE = Comparator.comparingLong(SegmentAddress::millis)
            .thenComparingLong(SegmentAddress::number)
            .thenComparingInt(SegmentAddress::section);

    private final Container container;
    private final ReclaimContext context;
    private final Runnable reconciler;
    private final ArchiveIndex index;
    private final Map<SegmentAddress, Long> undeletable = new ConcurrentHashMap<>();
    private final AtomicInteger nextToIndex = new AtomicInteger();

    Archive(Container container, ReclaimContext context, Runnable reconciler) {
        this.container = container;
        this.context = context;
        this.reconciler = reconciler;
        this.index = new ArchiveIndex(container.name());
    }

    long bytes() {
        return index.bytes();
    }

    long undeletableBytes() {
        return undeletable.values().stream().mapToLong(Long::longValue).sum();
    }

    @Nullable
    SegmentAddress oldest() {
        return index.oldest();
    }

    /** Returns the sections in which the index has files. */
    List<Integer> sections() {
        return index.sections();
    }

    /** Says whether the index has seen every section since start-up, which does not wait for that. */
    boolean isIndexed() {
        return nextToIndex.get() >= SegmentAddress.SECTIONS;
    }

    void setIndexed() {
        nextToIndex.set(SegmentAddress.SECTIONS);
    }

    void clear() {
        index.clear();
        undeletable.clear();
    }

    /** Moves a condemned, synced segment in. The caller holds its lock. */
    void store(SegmentAddress segment, long size) throws IOException {
        Path target = container.archived(segment);
        try {
            container.disk().move(container.active(segment), target);
        } catch (NoSuchFileException noDirectoryYet) {
            container.disk().createDurableDirectory(Disk.parentOf(target));
            container.disk().move(container.active(segment), target);
        }
        index.add(segment, Disk.blocks(size));
        container.disk().uncache(target); // otherwise dead content pushes queued content out of the page cache
    }

    /** Moves a segment back out, durably. The caller holds its lock. */
    void revive(Usage usage) throws IOException {
        Disk disk = container.disk();
        Path active = container.active(usage.claim());
        Path archived = container.archived(usage.claim());
        disk.move(archived, active);
        SegmentAddress address = SegmentAddress.of(usage.claim());
        if (address != null) {
            index.remove(address);
            undeletable.remove(address);
        }
        disk.syncDirectory(Disk.parentOf(active));
        disk.syncDirectory(Disk.parentOf(archived));
    }

    /** Deletes the oldest files until that many bytes are free, or one cannot be deleted. Returns the bytes freed. */
    long evict(long bytes) throws IOException {
        while (index.bytes() < bytes && !isIndexed()) { // a writer needs room, and the index is not ready
            int section = nextToIndex.getAndIncrement();
            if (section < SegmentAddress.SECTIONS) {
                reconcile(section);
            }
        }
        long wanted = bytes;
        for (SegmentAddress file = oldest(); file != null && wanted > 0; file = oldest()) {
            long freed = delete(file);
            if (freed < 0) {
                break;
            }
            wanted -= freed;
        }
        return bytes - wanted;
    }

    void retryUndeletable() {
        List.copyOf(undeletable.keySet()).forEach(this::delete); // a walk of the map could meet a failure again
    }

    /** Deletes one file, unless it is in use again. Returns the bytes freed, or -1 if the file has to stay for now. */
    long delete(SegmentAddress file) {
        ResourceClaim claim = file.claim(context.manager());
        synchronized (context.locks().of(claim)) {
            if (!context.rule().isOpen()) {
                return -1;
            }
            Long retried = undeletable.remove(file);
            long indexed = index.remove(file); // the reconciler indexes a file that it meets during a failing try
            long size = retried == null ? indexed : retried;
            try {
                if (size < 0 || reviveIfUsed(claim)) {
                    return 0;
                }
                if (!container.disk().delete(container.archived(file))) {
                    reconciler.run(); // deleted by hand, and probably not alone
                    return 0;
                }
                context.handles().forget(claim);
                context.tally().reclaimed(size);
                return size;
            } catch (IOException e) {
                undeletable.put(file, size);
                context.tally().failed(container.archived(file), e);
                return -1;
            }
        }
    }

    /**
     * Makes the index match one section, with one listing and a look at only the files that differ. Returns the names
     * that are not NiFi's.
     */
    List<Path> reconcile(int section) throws IOException {
        Path directory = container.section(section).resolve(Container.ARCHIVE);
        Set<SegmentAddress> unseen = new HashSet<>(index.in(section));
        List<SegmentAddress> differing = new ArrayList<>();
        List<Path> foreign = new ArrayList<>();
        for (String name : container.disk().list(directory)) {
            SegmentAddress file = SegmentAddress.parse(container.name(), section, name);
            if (file == null) {
                foreign.add(directory.resolve(name));
            } else if (!unseen.remove(file) && !undeletable.containsKey(file)) {
                differing.add(file);
            }
        }
        differing.addAll(unseen);
        differing.sort(BY_AGE);
        for (SegmentAddress file : differing) {
            ResourceClaim claim = file.claim(context.manager());
            synchronized (context.locks().of(claim)) {
                Disk.Status status = container.disk().status(container.archived(file));
                if (status == null) {
                    index.remove(file);
                } else if (status.directory()) {
                    foreign.add(container.archived(file));
                } else if (!reviveIfUsed(claim)) {
                    index.add(file, Disk.blocks(status.size()));
                }
            }
        }
        return foreign;
    }

    /** NiFi's own repository leaves a replayed FlowFile's content in the archive, and lets it expire. */
    private boolean reviveIfUsed(ResourceClaim claim) throws IOException {
        Usage usage = context.usages().find(claim);
        Disk.Status status = usage == null ? null : container.disk().status(container.archived(claim));
        if (usage == null || status == null || container.disk().status(container.active(claim)) != null) {
            return false;
        }
        revive(usage);
        usage.setSize(status.size());
        context.usages().review(usage);
        return true;
    }
}
