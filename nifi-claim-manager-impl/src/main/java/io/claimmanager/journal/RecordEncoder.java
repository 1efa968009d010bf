package io.claimmanager.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;
import org.wali.SerDe;

/**
 * Writes records exactly as the host's serde does. That serde builds several maps for each record and is the largest
 * cost of a commit, so the common types are written directly, provided that samples come out the same as this
 * host's. Everything else goes through the serde.
 */
public final class RecordEncoder {

    /** A DELETE record up to its FlowFile id. Our notes ride on it, so it is part of our format. */
    static final byte[] DELETE = start("Delete", "DELETE");

    static final byte[] CREATE = start("Create or Update", "CREATE");
    static final byte[] UPDATE = start("Create or Update", "UPDATE");
    private static final byte[] SWAP_IN = start("Swap In", "SWAP_IN");
    private static final byte[] SWAP_OUT = start("Swap Out", "SWAP_OUT");
    private static final int LONGEST_NAME = 65_535;

    private final SerDe<SerializedRepositoryRecord> serde;
    private final boolean carriesNotes;
    private final boolean direct;

    public RecordEncoder(SerDe<SerializedRepositoryRecord> serde) throws IOException {
        this.serde = serde;
        FlowFileRecord empty = Samples.withoutContent();
        FlowFileRecord full = Samples.withContent();
        carriesNotes = matchesHost(Records.of(RepositoryRecordType.DELETE, empty, null, null));
        direct = carriesNotes
                && matchesHost(Records.of(RepositoryRecordType.CREATE, empty, "q", null))
                && matchesHost(Records.of(RepositoryRecordType.UPDATE, full, "q", null))
                && matchesHost(Records.of(RepositoryRecordType.SWAP_IN, full, "q", "s"))
                && matchesHost(Records.of(RepositoryRecordType.SWAP_OUT, full, "q", "s"));
    }

    /** Says whether the common types bypass the host's serde. */
    public boolean isDirect() {
        return direct;
    }

    /** Says whether the host's journal can carry our notes. */
    public boolean carriesNotes() {
        return carriesNotes;
    }

    SerDe<SerializedRepositoryRecord> serde() {
        return serde;
    }

    byte[] header() throws IOException {
        FrameBuffer schema = new FrameBuffer();
        serde.writeHeader(new DataOutputStream(schema));
        byte[] schemaBytes = new byte[schema.size()];
        schema.from(0).get(schemaBytes);
        return new JournalHeader(serde.getClass().getName(), serde.getVersion(), schemaBytes).toBytes();
    }

    void write(SerializedRepositoryRecord record, FrameBuffer out) throws IOException {
        if (!direct || !writeDirectly(record, out)) {
            serde.serializeRecord(record, new DataOutputStream(out));
        }
    }

    void writeOverflowReference(Path file, FrameBuffer out) throws IOException {
        serde.writeExternalFileReference(file.toFile(), new DataOutputStream(out));
    }

    private boolean matchesHost(SerializedRepositoryRecord record) throws IOException {
        FrameBuffer ours = new FrameBuffer();
        FrameBuffer hosts = new FrameBuffer();
        serde.serializeRecord(record, new DataOutputStream(hosts));
        return writeDirectly(record, ours) && ours.from(0).equals(hosts.from(0));
    }

    /** Returns false, having written nothing, for a record that needs the serde. */
    private static boolean writeDirectly(SerializedRepositoryRecord record, FrameBuffer out) {
        int start = out.size();
        boolean written = switch (record.getType()) {
            case DELETE -> writeId(DELETE, record, out);
            case CREATE -> writeFlowFile(CREATE, record, out);
            case UPDATE -> writeFlowFile(UPDATE, record, out);
            case SWAP_IN -> writeFlowFile(SWAP_IN, record, out) && writeName(record.getSwapLocation(), out);
            case SWAP_OUT ->
                writeId(SWAP_OUT, record, out)
                        && writeName(record.getQueueIdentifier(), out)
                        && writeName(record.getSwapLocation(), out);
            default -> false;
        };
        if (!written) {
            out.truncate(start);
        }
        return written;
    }

    private static boolean writeId(byte[] start, SerializedRepositoryRecord record, FrameBuffer out) {
        out.room(start.length + Long.BYTES)
                .put(start)
                .putLong(record.getFlowFileRecord().getId());
        return true;
    }

    private static boolean writeFlowFile(byte[] start, SerializedRepositoryRecord record, FrameBuffer out) {
        FlowFileRecord flowFile = record.getFlowFileRecord();
        ContentClaim claim = flowFile.getContentClaim();
        out.room(start.length + 7 * Long.BYTES + 1)
                .put(start)
                .putLong(flowFile.getId())
                .putLong(flowFile.getEntryDate())
                .putLong(flowFile.getLineageStartDate())
                .putLong(flowFile.getLineageStartIndex())
                .putLong(flowFile.getLastQueueDate())
                .putLong(flowFile.getQueueDateIndex())
                .putLong(flowFile.getSize())
                .put((byte) (claim == null ? 0 : 1));
        if (claim != null) {
            ResourceClaim segment = claim.getResourceClaim();
            if (!(writeName(segment.getContainer(), out)
                    && writeName(segment.getSection(), out)
                    && writeName(segment.getId(), out))) {
                return false;
            }
            out.room(1 + 3 * Long.BYTES)
                    .put((byte) (segment.isLossTolerant() ? 1 : 0))
                    .putLong(claim.getOffset())
                    .putLong(flowFile.getContentClaimOffset())
                    .putLong(claim.getLength());
        }
        Map<String, String> attributes = flowFile.getAttributes();
        out.room(1 + Integer.BYTES).put((byte) 1).putInt(attributes.size());
        attributes.forEach((name, value) -> {
            writeText(name, out);
            writeText(value, out);
        });
        boolean queued = writeName(record.getQueueIdentifier(), out);
        String location = record.getSwapLocation();
        out.write(location == null ? 0 : 1);
        return queued && (location == null || writeName(location, out));
    }

    /** Writes what {@link DataOutputStream#writeUTF} would, if the name is plain ASCII. */
    private static boolean writeName(@Nullable String name, FrameBuffer out) {
        if (name == null || name.length() > LONGEST_NAME) {
            return false;
        }
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) == 0 || name.charAt(i) > 127) {
                return false;
            }
        }
        out.room(Short.BYTES + name.length()).putShort((short) name.length()).put(name.getBytes(UTF_8));
        return true;
    }

    private static void writeText(String text, FrameBuffer out) {
        byte[] bytes = text.getBytes(UTF_8);
        out.room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    }

    private static byte[] start(String schema, String type) {
        ByteBuffer start = ByteBuffer.allocate(1 + 2 * Short.BYTES + schema.length() + type.length())
                .put((byte) 1);
        for (String name : List.of(schema, type)) {
            start.putShort((short) name.length()).put(name.getBytes(US_ASCII));
        }
        return start.array();
    }
}
