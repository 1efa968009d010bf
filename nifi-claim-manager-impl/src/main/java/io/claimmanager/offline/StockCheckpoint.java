package io.claimmanager.offline;

import io.claimmanager.disk.Disk;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.RecordedState;
import io.claimmanager.journal.SnapshotWriter;
import io.claimmanager.journal.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.wali.LengthDelimitedJournal;

/** Leaves a FlowFile repository as NiFi's own checkpoint does: a snapshot, and an empty journal named after it. */
record StockCheckpoint(SnapshotWriter snapshots, RepositoryRecordSerdeFactory serdes) {
    /** Publishing the snapshot is the one step that counts. Until then, the new journal adds nothing to the old. */
    void write(long transaction, RecordedState.Copy state) throws IOException {
        JournalDirectory journals = snapshots.journals();
        Disk disk = journals.disk();
        long name = transaction + 1;

        Path staging = journals.path().resolveSibling(Snapshots.STAGING);
        Path staged = staging.resolve("journal");
        disk.createDirectory(staging);
        disk.delete(staged);
        try (LengthDelimitedJournal<SerializedRepositoryRecord> journal =
                new LengthDelimitedJournal<>(staged.toFile(), serdes, null, name)) {
            journal.writeHeader();
        }
        disk.publish(staged, journals.journal(name));

        snapshots.write(transaction, state);
        journals.deleteAllBut(name);
        disk.syncDirectory(journals.path());
    }
}
