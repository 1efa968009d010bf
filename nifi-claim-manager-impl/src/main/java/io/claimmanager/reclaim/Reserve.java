package io.claimmanager.reclaim;

import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.IngestGate;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Refuses new data while the journal's volume, or that of every container, is below its reserve. */
public final class Reserve implements IngestGate {

    static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Collection<Depot> depots;
    private final Disk disk;
    private final ReclaimContext context;
    private volatile boolean journalShort;

    Reserve(Collection<Depot> depots, Disk disk, ReclaimContext context) {
        this.depots = depots;
        this.disk = disk;
        this.context = context;
    }

    @Override
    public boolean isShort() {
        for (Depot depot : depots) {
            if (!depot.space().isShort()) {
                return journalShort;
            }
        }
        return true;
    }

    @Override
    public void requireRoom() throws IOException {
        Map<Path, Disk.Volume> full = new HashMap<>();
        for (Depot depot : depots) { // the journal may share its volume with any of them
            Disk.Volume volume = depot.space().makeRoom(0);
            if (volume.usable() < context.settings().reserve(volume.capacity())) {
                full.put(depot.container().root(), volume);
            }
        }
        if (full.size() == depots.size()) {
            Map.Entry<Path, Disk.Volume> any = full.entrySet().iterator().next();
            throw Space.full(any.getKey(), any.getValue(), context);
        }
        Disk.Volume volume = measureJournal();
        if (volume.usable() < context.settings().reserve(volume.capacity())) {
            throw Space.full(context.settings().flowFileDirectory(), volume, context);
        }
    }

    /** A background step: notices when something else fills, frees or resizes a volume. */
    int step() throws IOException {
        measureJournal();
        for (Depot depot : depots) {
            depot.space().measure();
        }
        return 0;
    }

    private Disk.Volume measureJournal() throws IOException {
        Path directory = context.settings().flowFileDirectory();
        Disk.Volume volume = disk.volume(directory);
        journalShort = volume.usable() < context.settings().reserve(volume.capacity());
        return volume;
    }
}
