package io.claimmanager.flowfile;

import io.claimmanager.journal.Extents;
import io.claimmanager.journal.Records;
import io.claimmanager.journal.TransactionWriter;
import io.claimmanager.sync.SegmentTail;
import io.claimmanager.usage.Ranges.Range;
import io.claimmanager.usage.Usage;
import io.claimmanager.usage.Usages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/** Appends transactions, and keeps each segment's recorded references in step with them. */
public final class Recorder {

    private final TransactionWriter writer;
    private final References references;
    private final Usages usages;

    public Recorder(TransactionWriter writer, References references, Usages usages) {
        this.writer = writer;
        this.references = references;
        this.usages = usages;
    }

    Transaction begin(int size) {
        return new Transaction(size);
    }

    /** One transaction. From its first admission until it is closed, its segments cannot be destroyed or narrowed. */
    final class Transaction implements AutoCloseable {
        private final List<SerializedRepositoryRecord> records;
        private final List<Usage> admitted = new ArrayList<>();
        private final Extents extents = new Extents();
        private final List<SwapFile> swapFilesAdded = new ArrayList<>();
        private final List<String> swapFilesRemoved = new ArrayList<>();

        private Transaction(int size) {
            records = new ArrayList<>(size);
        }

        void add(SerializedRepositoryRecord record) {
            records.add(record);
        }

        boolean isEmpty() {
            return records.isEmpty();
        }

        /** Admits a FlowFile's reference to content that it did not have. Refuses content that is gone. */
        void admit(FlowFileRecord flowFile) throws IOException {
            ResourceClaim segment = flowFile.getContentClaim().getResourceClaim();
            Range range = Range.of(flowFile);
            if (range.length() == 0) {
                admitRecorded(segment);
                return;
            }
            Usage usage = usages.find(segment);
            if (usage == null || !usage.admit(range)) {
                throw new IOException("Cannot commit " + flowFile + ", because its content no longer exists");
            }
            admitted.add(usage);
            SegmentTail tail = usage.tail();
            if (tail != null) {
                extents.add(tail, range.to());
                ContentClaim claim = flowFile.getContentClaim();
                if (claim.getOffset() + claim.getLength() > range.to()) {
                    // Recovery must not cut a slice's parent short: its download would end early, without an error.
                    extents.add(tail, claim.getOffset() + claim.getLength());
                }
            }
        }

        /** Admits references that need no check: empty ones, and those that move between memory and a swap file. */
        Usage admitRecorded(ResourceClaim segment) {
            Usage usage = usages.register(segment);
            usage.admitRecorded();
            admitted.add(usage);
            return usage;
        }

        void addSwapFile(SwapFile file) {
            file.references().keySet().forEach(this::admitRecorded);
            swapFilesAdded.add(file);
        }

        void removeSwapFile(String location) {
            swapFilesRemoved.add(location);
        }

        /** Appends the transaction and returns its id. Gains are counted before losses, so no count dips to zero. */
        long commit() throws IOException {
            @Nullable FlowFileRecord[] replaced = new FlowFileRecord[records.size()];
            long transaction = writer.append(records, extents, () -> {
                for (int i = 0; i < replaced.length; i++) {
                    replaced[i] = references.recorded().apply(records.get(i));
                }
            });
            for (int i = 0; i < replaced.length; i++) {
                FlowFileRecord stored = stored(records.get(i));
                if (Change.sameContent(replaced[i], stored)) {
                    replaced[i] = null;
                } else {
                    count(stored, 1, transaction);
                }
            }
            for (SwapFile file : swapFilesAdded) {
                count(file, 1, transaction);
                count(references.add(file), -1, transaction);
            }
            for (FlowFileRecord flowFile : replaced) {
                count(flowFile, -1, transaction);
            }
            swapFilesRemoved.forEach(location -> count(references.removeSwapFile(location), -1, transaction));
            return transaction;
        }

        @Override
        public void close() {
            admitted.forEach(Usage::endAdmission);
        }
    }

    private static @Nullable FlowFileRecord stored(SerializedRepositoryRecord record) {
        Records.Effect effect = Records.effect(record.getType());
        return effect == Records.Effect.STORE || effect == Records.Effect.SWAP_IN ? record.getFlowFileRecord() : null;
    }

    private void count(@Nullable FlowFileRecord flowFile, int change, long transaction) {
        ContentClaim claim = Change.claimOf(flowFile);
        if (claim != null) {
            count(claim.getResourceClaim(), change, transaction);
        }
    }

    private void count(@Nullable SwapFile file, int sign, long transaction) {
        if (file != null) {
            file.references().forEach((segment, flowFiles) -> count(segment, sign * flowFiles, transaction));
        }
    }

    private void count(ResourceClaim segment, int change, long transaction) {
        Usage usage = change > 0 ? usages.register(segment) : usages.find(segment);
        if (usage != null && usage.record(change, transaction) == 0) {
            usages.review(usage);
        }
    }
}
