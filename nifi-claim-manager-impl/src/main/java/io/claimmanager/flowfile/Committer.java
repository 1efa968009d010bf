package io.claimmanager.flowfile;

import io.claimmanager.config.Durability;
import io.claimmanager.journal.Journal;
import io.claimmanager.journal.RecordedState;
import io.claimmanager.journal.Records;
import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.RecentReads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.LiveSerializedRepositoryRecord;
import org.apache.nifi.controller.repository.RepositoryRecord;

/** A session's commit: admit its content, append it, wait if the durability mode says so, then lower the counts. */
public final class Committer {

    private final Durability durability;
    private final Recorder recorder;
    private final RecordedState recorded;
    private final Swapper swapper;
    private final Claimants claimants;
    private final Journal journal;
    private final Barrier barrier;
    private final RecentReads reads;
    private final IngestRule ingestRule;
    private final IngestGate gate;

    public Committer(Durability durability, Swapper swapper, Journal journal, RecentReads reads, IngestGate gate) {
        this.durability = durability;
        this.recorder = swapper.recorder();
        this.recorded = swapper.references().recorded();
        this.swapper = swapper;
        this.claimants = swapper.claimants();
        this.journal = journal;
        this.barrier = swapper.barrier();
        this.reads = reads;
        this.ingestRule = new IngestRule(reads);
        this.gate = gate;
    }

    public void commit(Collection<RepositoryRecord> records) throws IOException {
        try {
            record(records);
        } finally {
            reads.forget();
        }
        records.forEach(claimants::committed);
    }

    private void record(Collection<RepositoryRecord> records) throws IOException {
        List<Change> changes = new ArrayList<>(records.size());
        boolean removesSwapFile = false;
        boolean waits;
        long id;
        try (Recorder.Transaction transaction = recorder.begin(records.size())) {
            for (RepositoryRecord record : records) {
                switch (Records.effect(record.getType())) {
                    case STORE -> changes.add(store(record, transaction));
                    case REMOVE -> changes.add(remove(record, transaction));
                    case SWAP_FILE_DELETED, SWAP_FILE_RENAMED -> {
                        swapper.replaceFile(new LiveSerializedRepositoryRecord(record), transaction);
                        removesSwapFile = true;
                    }
                    case SWAP_IN, SWAP_OUT -> throw new IOException("A commit cannot swap FlowFiles: " + record);
                    case NONE -> {}
                }
            }
            if (transaction.isEmpty()) {
                journal.recordArrivals(); // this session may have just flushed a FlowFile that it migrated
                return;
            }
            waits = admit(changes);
            id = transaction.commit();
        }
        if (removesSwapFile) {
            barrier.awaitSettledIfRoom(id);
        } else if (waits) {
            barrier.awaitDurable(id);
        }
    }

    /** Refuses new data while space is short, and says whether the commit must wait. */
    private boolean admit(List<Change> changes) throws IOException {
        if (gate.isShort() && IngestRule.grows(changes) && ingestRule.isIngest(changes)) {
            gate.requireRoom();
        }
        return switch (durability) {
            case INGEST -> ingestRule.isIngest(changes);
            case EVERY_COMMIT -> true;
            case PERIODIC -> false;
        };
    }

    private Change store(RepositoryRecord record, Recorder.Transaction transaction) throws IOException {
        FlowFileQueue destination = record.getDestination();
        if (destination == null) {
            throw new IOException("Cannot commit " + record + ", because it has no destination");
        }
        FlowFileRecord flowFile = record.getCurrent();
        Change change = new Change(record, recorded.find(flowFile.getId()), flowFile);
        if (flowFile.getContentClaim() != null && !change.keepsContent()) {
            transaction.admit(flowFile);
        }
        transaction.add(Records.of(record.getType(), flowFile, destination.getIdentifier(), null));
        return change;
    }

    private Change remove(RepositoryRecord record, Recorder.Transaction transaction) {
        FlowFileRecord flowFile = record.getCurrent();
        transaction.add(Records.of(record.getType(), flowFile, null, null));
        return new Change(record, recorded.find(flowFile.getId()), null);
    }
}
