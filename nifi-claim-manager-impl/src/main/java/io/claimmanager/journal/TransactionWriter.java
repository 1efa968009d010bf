package io.claimmanager.journal;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.sync.SyncState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;

/** Encodes a transaction on the committing thread, outside the journal's lock, and appends it. */
public final class TransactionWriter {

    /** As in NiFi, records beyond this go to an overflow file instead of the heap. */
    private static final int MOST_IN_HEAP = 5 << 20;

    private static final int LARGEST_KEPT_BUFFER = 256 * 1024;

    @SuppressWarnings("ThreadLocalUsage") // goes with its node
    private final ThreadLocal<FrameBuffer> buffers = ThreadLocal.withInitial(FrameBuffer::new);

    private final Journal journal;
    private final JournalDirectory journals;
    private final RecordEncoder encoder;
    private final SyncState state;

    public TransactionWriter(Journal journal, JournalDirectory journals, RecordEncoder encoder, SyncState state) {
        this.journal = journal;
        this.journals = journals;
        this.encoder = encoder;
        this.state = state;
    }

    /**
     * Appends records as one transaction, and returns its id. If this throws, none was appended.
     *
     * @param apply changes the recorded state, in step with the journal
     */
    public long append(List<SerializedRepositoryRecord> records, Extents extents, Runnable apply) throws IOException {
        FrameBuffer frame = buffers.get();
        try {
            frame.truncate(Frame.PREAMBLE);
            Iterator<SerializedRepositoryRecord> rest = records.iterator();
            fill(frame, rest);
            if (frame.size() <= MOST_IN_HEAP) {
                return journal.append(frame, extents, apply);
            }
            return journal.withoutRolling(name -> {
                Path overflow =
                        journals.overflow(name).resolve(UUID.randomUUID().toString());
                try {
                    overflow(overflow, frame, rest);
                    encoder.writeOverflowReference(overflow, frame);
                    return journal.append(frame, extents, apply);
                } catch (IOException | RuntimeException e) {
                    if (!state.hasFailed()) { // otherwise the transaction may be in the journal
                        journals.disk().delete(overflow);
                    }
                    throw e;
                }
            });
        } finally {
            if (frame.capacity() > LARGEST_KEPT_BUFFER) {
                buffers.remove();
            }
        }
    }

    private void fill(FrameBuffer frame, Iterator<SerializedRepositoryRecord> rest) throws IOException {
        while (rest.hasNext() && frame.size() <= MOST_IN_HEAP) {
            encoder.write(rest.next(), frame);
        }
    }

    /** Moves the buffered records, and the rest, to a durable file. */
    private void overflow(Path path, FrameBuffer frame, Iterator<SerializedRepositoryRecord> rest) throws IOException {
        Disk disk = journals.disk();
        Path directory = Disk.parentOf(path);
        disk.createDirectory(directory);
        try (DiskFile file = disk.open(path, Disk.Access.CREATE)) {
            long length = 0;
            while (frame.size() > Frame.PREAMBLE) {
                file.write(frame.from(Frame.PREAMBLE), length);
                length += frame.size() - Frame.PREAMBLE;
                frame.truncate(Frame.PREAMBLE);
                fill(frame, rest);
            }
            file.sync();
        }
        disk.syncDirectory(directory);
        disk.syncDirectory(journals.path());
    }
}
