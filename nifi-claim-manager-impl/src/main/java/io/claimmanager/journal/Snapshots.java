package io.claimmanager.journal;

import io.claimmanager.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.wali.HashMapSnapshot;
import org.apache.nifi.wali.SnapshotRecovery;
import org.jspecify.annotations.Nullable;

/** Reads NiFi's {@code checkpoint} file with NiFi's own class. {@link SnapshotWriter} writes it. */
public record Snapshots(Disk disk, Path directory, RepositoryRecordSerdeFactory serdes) {

    /** A directory for files that NiFi's classes read or write by path, and that are no part of the repository. */
    public static final String STAGING = "claim-manager-staging";

    static final String NAME = "checkpoint";
    static final String PARTIAL = "checkpoint.partial";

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
}
