package io.claimmanager.journal;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.apache.nifi.wali.HashMapSnapshot;
import org.apache.nifi.wali.SnapshotRecovery;

/**
 * Writes NiFi's {@code checkpoint} file, byte for byte as NiFi's class does. That class is slow, deletes the old file
 * before it renames the new one, and syncs no directory.
 */
public final class SnapshotWriter {

    private static final int SNAPSHOT_ENCODING = 1;
    private static final int CHUNK = 128 * 1024;

    private final Disk disk;
    private final Path directory;
    private final RecordEncoder encoder;

    private SnapshotWriter(Disk disk, Path directory, RecordEncoder encoder) {
        this.disk = disk;
        this.directory = directory;
        this.encoder = encoder;
    }

    /**
     * Returns a writer for a FlowFile repository whose lock the caller holds, once the host's class has read a sample
     * back. It clears the staging directory, in which nothing outlives the run that put it there.
     */
    public static SnapshotWriter checked(Disk disk, Path directory, RecordEncoder encoder) throws IOException {
        SnapshotWriter writer = new SnapshotWriter(disk, directory, encoder);
        Path staging = directory.resolve(Snapshots.STAGING);
        disk.createDirectory(staging);
        try {
            writer.requireReadableIn(staging);
        } finally {
            disk.deleteTree(staging);
        }
        return writer;
    }

    /** Returns where a snapshot is written. NiFi would trust a torn file under its own name for that. */
    public static Path unfinished(Path directory) {
        return directory.resolve(Snapshots.NAME + ".new");
    }

    public JournalDirectory journals() {
        return JournalDirectory.of(disk, directory);
    }

    /** Replaces the snapshot durably. */
    public void write(long transaction, RecordedState.Copy state) throws IOException {
        Path unfinished = unfinished(directory);
        try {
            try (DiskFile file = create(unfinished)) {
                encode(transaction, state, file);
                file.sync();
            }
            disk.move(unfinished, directory.resolve(Snapshots.NAME));
        } catch (IOException | RuntimeException e) {
            disk.delete(unfinished); // the disk may be full
            throw e;
        }
        disk.syncDirectory(directory);
        disk.delete(directory.resolve(Snapshots.PARTIAL));
    }

    private DiskFile create(Path path) throws IOException {
        disk.delete(path);
        return disk.open(path, Disk.Access.CREATE);
    }

    private void encode(long transaction, RecordedState.Copy state, DiskFile file) throws IOException {
        FrameBuffer buffer = new FrameBuffer();
        DataOutputStream out = new DataOutputStream(buffer);
        out.writeUTF(HashMapSnapshot.class.getName());
        out.writeInt(SNAPSHOT_ENCODING);
        out.writeUTF(encoder.serde().getClass().getName());
        out.writeInt(encoder.serde().getVersion());
        out.writeLong(transaction);
        out.writeInt(state.flowFiles().size());
        encoder.serde().writeHeader(out);

        long length = 0;
        for (SerializedRepositoryRecord record : state.flowFiles()) {
            encoder.write(record, buffer);
            if (buffer.size() >= CHUNK) {
                file.write(buffer.from(0), length);
                length += buffer.size();
                buffer.truncate(0);
            }
        }
        out.writeInt(state.swapLocations().size());
        for (String location : state.swapLocations()) {
            out.writeUTF(location);
        }
        file.write(buffer.from(0), length);
    }

    private void requireReadableIn(Path scratch) throws IOException {
        long transaction = 5;
        SerializedRepositoryRecord record = Records.of(RepositoryRecordType.UPDATE, Samples.withContent(), "q", null);
        RecordedState.Copy sample = new RecordedState.Copy(List.of(record), Set.of("s"));
        try (DiskFile file = create(scratch.resolve(Snapshots.NAME))) {
            encode(transaction, sample, file);
        }

        String change = "it does not read snapshots as earlier releases did";
        SnapshotRecovery<SerializedRepositoryRecord> read;
        try {
            read = new HashMapSnapshot<>(
                            scratch.toFile(),
                            new StandardRepositoryRecordSerdeFactory(new StandardResourceClaimManager()))
                    .recover();
        } catch (IOException | RuntimeException | LinkageError e) {
            throw HostRefusal.of(change + " (" + e + ")", e);
        }
        if (read.getMaxTransactionId() != transaction
                || !read.getRecords()
                        .keySet()
                        .equals(Set.of(record.getFlowFileRecord().getId()))
                || !read.getRecoveredSwapLocations().equals(sample.swapLocations())) {
            throw HostRefusal.of(change, null);
        }
    }
}
