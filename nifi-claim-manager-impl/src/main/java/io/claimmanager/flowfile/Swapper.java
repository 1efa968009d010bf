package io.claimmanager.flowfile;

import io.claimmanager.disk.Disk;
import io.claimmanager.journal.Records;
import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.SyncState;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;

/** Records FlowFiles moving between memory and the swap files that NiFi writes and deletes. */
public record Swapper(Recorder recorder, References references, Claimants claimants, Barrier barrier, SyncState state) {

    /** NiFi has written the file and not synced it. It is durable before the journal lets go of the FlowFiles. */
    public void swapOut(List<FlowFileRecord> flowFiles, String queue, String location) throws IOException {
        if (flowFiles.isEmpty()) {
            return;
        }
        Path file = Path.of(location);
        long id;
        try (Recorder.Transaction transaction = recorder.begin(flowFiles.size())) {
            makeDurable(file);
            transaction.addSwapFile(SwapFile.of(file, flowFiles));
            transaction.add(Records.of(RepositoryRecordType.SWAP_OUT, flowFiles.getFirst(), queue, location));
            addRest(RepositoryRecordType.DELETE, flowFiles, queue, transaction);
            id = transaction.commit();
        } catch (IOException e) {
            if (!state.hasFailed()) { // the queue keeps the FlowFiles, and NiFi would leave this copy behind
                references.swapDirectory().disk().delete(file);
            }
            throw e;
        }
        flowFiles.forEach(flowFile -> claimants.endHold(flowFile.getContentClaim()));
        barrier.awaitDurable(id);
    }

    /** NiFi deletes the file as soon as this returns. */
    public void swapIn(List<FlowFileRecord> flowFiles, String queue, String location) throws IOException {
        if (flowFiles.isEmpty()) {
            return;
        }
        long id;
        try (Recorder.Transaction transaction = recorder.begin(flowFiles.size())) {
            SwapFile.rangesOf(flowFiles).forEach((segment, ranges) -> {
                Usage usage = transaction.admitRecorded(segment);
                if (usage.kept() != null) { // start-up may have been unable to read this file
                    usage.keep(ranges);
                }
            });
            transaction.add(Records.of(RepositoryRecordType.SWAP_IN, flowFiles.getFirst(), queue, location));
            addRest(RepositoryRecordType.UPDATE, flowFiles, queue, transaction);
            transaction.removeSwapFile(location);
            id = transaction.commit();
        }
        barrier.awaitSettledIfRoom(id);
    }

    /** Adds a record, of NiFi 2.9 or later, by which a swap file goes or gives way to another. */
    void replaceFile(SerializedRepositoryRecord record, Recorder.Transaction transaction) throws IOException {
        String location = record.getSwapLocation();
        if (Records.effect(record.getType()) == Records.Effect.SWAP_FILE_DELETED) {
            transaction.removeSwapFile(location);
        } else {
            makeDurable(Path.of(location));
            transaction.addSwapFile(SwapFile.read(Path.of(location), references.swapDirectory()));
            transaction.removeSwapFile(Records.renamedFrom(record));
        }
        transaction.add(record);
    }

    /**
     * Adds all FlowFiles but the first. A swap record is a DELETE or an UPDATE that also names the file, at a length that
     * dwarfs the rest. A transaction is replayed whole, by NiFi too, so it need name the file only once.
     */
    private static void addRest(
            RepositoryRecordType type, List<FlowFileRecord> flowFiles, String queue, Recorder.Transaction transaction) {
        for (FlowFileRecord flowFile : flowFiles.subList(1, flowFiles.size())) {
            transaction.add(Records.of(type, flowFile, queue, null));
        }
    }

    private void makeDurable(Path file) throws IOException {
        Disk disk = references.swapDirectory().disk();
        disk.sync(file);
        disk.syncDirectory(Disk.parentOf(file));
    }
}
