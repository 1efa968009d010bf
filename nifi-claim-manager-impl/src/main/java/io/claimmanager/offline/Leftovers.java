package io.claimmanager.offline;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.SwapDirectory;
import io.claimmanager.journal.Ballast;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.SnapshotWriter;
import io.claimmanager.journal.Snapshots;
import io.claimmanager.journal.StockGuard;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.layout.DirectoryLocks;
import io.claimmanager.layout.HoleLists;
import io.claimmanager.layout.SetAside;
import io.claimmanager.recovery.Recovery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;

/** The files of ours that NiFi's own repositories have no use for. */
public record Leftovers(Settings settings, Disk disk) {
    /** Says whether anything shows that our repositories have run here, and have not been handed over since. */
    public boolean exist() throws IOException {
        for (Path file : bookkeeping()) {
            if (disk.status(file) != null) {
                return true;
            }
        }
        return !HoledSegments.list(new Containers(settings, disk)).isEmpty()
                || new StockGuard(JournalDirectory.of(disk, settings.flowFileDirectory())).isUp();
    }

    /** Returns the directories in which recovery has put data aside. Only the operator may delete them. */
    public List<Path> keptAside() throws IOException {
        List<Path> kept = new ArrayList<>();
        for (Path directory : asideDirectories()) {
            if (!disk.list(directory).isEmpty()) {
                kept.add(directory);
            }
        }
        return kept;
    }

    void remove() throws IOException {
        for (Path directory : asideDirectories()) {
            deleteIfEmpty(directory);
        }
        for (Container container : new Containers(settings, disk).all()) {
            Path own = container.root().resolve(Container.OWN_DIRECTORY);
            disk.delete(new HoleLists(container).unfinished());
            for (String name : disk.list(own)) {
                deleteIfEmpty(own.resolve(name));
            }
            deleteIfEmpty(own);
        }
        for (Path file : bookkeeping()) {
            disk.deleteTree(file);
        }
    }

    private List<Path> bookkeeping() {
        Path flowFiles = settings.flowFileDirectory();
        List<Path> files = new ArrayList<>(List.of(
                Ballast.file(flowFiles), flowFiles.resolve(Snapshots.STAGING), SnapshotWriter.unfinished(flowFiles)));
        for (Container container : new Containers(settings, disk).all()) {
            files.add(container.idFile());
            files.add(container.root().resolve(DirectoryLocks.FILE_NAME));
        }
        files.add(flowFiles.resolve(DirectoryLocks.FILE_NAME));
        return files;
    }

    private List<Path> asideDirectories() {
        Path flowFiles = settings.flowFileDirectory();
        List<Path> directories = new ArrayList<>();
        directories.add(Recovery.keptAside(disk, flowFiles).parent());
        directories.add(new SwapDirectory(disk, flowFiles, new StandardResourceClaimManager()).unclaimed());
        for (Container container : new Containers(settings, disk).all()) {
            directories.add(new SetAside(container).directories().parent());
        }
        return directories;
    }

    private void deleteIfEmpty(Path directory) throws IOException {
        Disk.Status status = disk.status(directory);
        if (status != null && status.directory() && disk.list(directory).isEmpty()) {
            disk.delete(directory);
        }
    }
}
