package io.claimmanager.layout;

import io.claimmanager.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongPredicate;

/** Directories named by the time, in milliseconds, at which something was put aside in them. */
public record DatedDirectories(Disk disk, Path parent) {

    /** Returns the directory for a time, made durably. */
    public Path create(long millis) throws IOException {
        Path directory = parent.resolve(Long.toString(millis));
        disk.createDurableDirectory(Disk.parentOf(parent));
        disk.createDurableDirectory(parent);
        disk.createDurableDirectory(directory);
        return directory;
    }

    public List<Path> list() throws IOException {
        return disk.list(parent).stream()
                .filter(name -> name.matches("\\d{1,18}"))
                .map(parent::resolve)
                .toList();
    }

    /** Deletes those whose time has expired. */
    public void expire(LongPredicate expired) throws IOException {
        for (Path directory : list()) {
            if (expired.test(Long.parseLong(directory.getFileName().toString()))) {
                disk.deleteTree(directory);
            }
        }
    }
}
