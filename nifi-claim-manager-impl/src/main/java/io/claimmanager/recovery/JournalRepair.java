package io.claimmanager.recovery;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.layout.DatedDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/** Cuts the journals back to their whole part, and keeps what it cuts. */
record JournalRepair(JournalDirectory journals, DatedDirectories aside, long nowMillis) {

    /** Returns the bytes cut, apart from zeros alone. When it returns, the part that is left is durable. */
    long cutTo(JournalEnd end) throws IOException {
        Disk disk = journals.disk();
        long cut = 0;
        for (long name : journals.list().reversed()) { // last first, so that a crash here leaves a prefix
            Path journal = journals.journal(name);
            long size = Objects.requireNonNull(disk.status(journal)).size();
            long keep = end.kept().within(name, size);
            long trusted = end.trusted().within(name, size);
            if (!isPadding(journal, keep)) {
                disk.copyEnd(journal, keep, aside.create(nowMillis).resolve(name + ".journal.from-" + keep));
                cut += size - keep;
            }
            if (keep == 0) {
                disk.delete(journal);
                disk.syncDirectory(journals.path());
            } else {
                try (DiskFile file = disk.open(journal, Disk.Access.WRITE)) {
                    file.truncate(keep);
                    file.copyTo(file, trusted, keep - trusted, trusted); // a failed sync leaves its pages as clean
                    file.sync();
                }
            }
        }
        return cut;
    }

    private boolean isPadding(Path journal, long from) throws IOException {
        try (DiskFile file = journals.disk().open(journal, Disk.Access.READ)) {
            return file.isZero(from, Long.MAX_VALUE);
        }
    }
}
