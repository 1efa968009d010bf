package io.claimmanager.journal;

import io.claimmanager.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.wali.HashMapSnapshot;
import org.apache.nifi.wali.SnapshotCapture;
import org.apache.nifi.wali.SnapshotRecovery;
import org.jspecify.annotations.Nullable;

/**
 * NiFi's {@code checkpoint} file, read and written by NiFi's own class. That class deletes the old file before it
 * renames the new one and syncs no directory, so it writes to a staging directory and we publish the result.
 */
public record Snapshots(Disk disk, Path directory, RepositoryRecordSerdeFactory serdes) {

    public static final String STAGING = "claim-manager-staging";

    private static final String NAME = "checkpoint";
    private static final String PARTIAL = "checkpoint.partial";

    /** Returns null if there is no snapshot. Changes nothing. */
    public @Nullable SnapshotRecovery<SerializedRepositoryRecord> read() throws IOException {
        Path file = directory.resolve(disk.status(directory.resolve(NAME)) == null ? PARTIAL : NAME);
        Disk.Status status = disk.status(file);
        if (status == null || status.size() == 0) {
            return null;
        }
        try {
            return disk.status(directory.resolve(PARTIAL)) == null ? recover(directory) : recoverElsewhere(file);
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "Cannot read the FlowFile repository's snapshot %s (%s). Nothing was changed. Restore both repositories from one backup."
                            .formatted(file, e),
                    e);
        }
    }

    /** Replaces the snapshot durably. */
    public void write(long transaction, RecordedState.Copy state) throws IOException {
        Path staging = directory.resolve(STAGING);
        disk.createDirectory(staging);
        boolean interrupted = Thread.interrupted(); // NiFi's class syncs through an interruptible channel
        try {
            new HashMapSnapshot<>(staging.toFile(), serdes).writeSnapshot(new Capture(transaction, state));
            disk.publish(staging.resolve(NAME), directory.resolve(NAME));
            disk.delete(directory.resolve(PARTIAL));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            disk.delete(staging.resolve(PARTIAL));
        }
    }

    private SnapshotRecovery<SerializedRepositoryRecord> recover(Path from) throws IOException {
        return new HashMapSnapshot<>(from.toFile(), serdes).recover();
    }

    /** NiFi's class would delete or rename the partial file that a stock node's crash has left. */
    private SnapshotRecovery<SerializedRepositoryRecord> recoverElsewhere(Path file) throws IOException {
        Path scratch = Files.createTempDirectory("claim-manager");
        Path link = scratch.resolve(NAME);
        try {
            Files.createSymbolicLink(link, file);
            return recover(scratch);
        } finally {
            Files.deleteIfExists(link);
            Files.delete(scratch);
        }
    }

    private static final class Capture implements SnapshotCapture<SerializedRepositoryRecord> {
        private final long transaction;
        private final Map<Object, SerializedRepositoryRecord> records;
        private final Set<String> swapLocations;

        Capture(long transaction, RecordedState.Copy state) {
            this.transaction = transaction;
            this.records = HashMap.newHashMap(state.flowFiles().size());
            this.swapLocations = state.swapLocations();
            state.flowFiles()
                    .forEach(record -> records.put(record.getFlowFileRecord().getId(), record));
        }

        @Override
        public Map<Object, SerializedRepositoryRecord> getRecords() {
            return records;
        }

        @Override
        public long getMaxTransactionId() {
            return transaction;
        }

        @Override
        public Set<String> getSwapLocations() {
            return swapLocations;
        }
    }
}
