package io.claimmanager.journal;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SchemaRepositoryRecordSerde;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.repository.schema.FieldCache;
import org.jspecify.annotations.Nullable;
import org.wali.SerDe;

/**
 * The host's serde, for reading, with a shorter way through CREATE and UPDATE records. It takes that way only in a file
 * that has this host's schema, and only if samples of that schema survive it. Its streams must support marks.
 */
public final class RecordDecoder extends SchemaRepositoryRecordSerde {

    private final FlowFileDecoder flowFiles;
    private boolean direct;

    private RecordDecoder(ResourceClaimManager claims, FieldCache cache) {
        super(claims, cache);
        flowFiles = new FlowFileDecoder(claims, cache);
    }

    /** Returns the host's factory, with this class in place of the one that it extends. */
    public static RepositoryRecordSerdeFactory factory(ResourceClaimManager claims, FieldCache cache) {
        return new StandardRepositoryRecordSerdeFactory(claims, cache) {
            @Override
            public SerDe<SerializedRepositoryRecord> createSerDe(@Nullable String name) {
                SerDe<SerializedRepositoryRecord> hosts = super.createSerDe(name);
                return hosts.getClass() == SchemaRepositoryRecordSerde.class ? new RecordDecoder(claims, cache) : hosts;
            }
        };
    }

    /** Says whether the common types bypass the host's reader, in the file whose header was read. */
    boolean isDirect() {
        return direct;
    }

    @Override
    public void readHeader(DataInputStream in) throws IOException {
        ByteArrayOutputStream schema = new ByteArrayOutputStream();
        writeHeader(new DataOutputStream(schema));
        in.mark(schema.size());
        direct = Arrays.equals(in.readNBytes(schema.size()), schema.toByteArray())
                && FlowFileDecoder.understands(new InARecord());
        in.reset();
        super.readHeader(in);
    }

    @Override
    public @Nullable SerializedRepositoryRecord deserializeRecord(DataInputStream in, int version) throws IOException {
        SerializedRepositoryRecord record = direct && !isMoreInExternalFile() ? readDirectly(in, flowFiles) : null;
        return record != null ? record : super.deserializeRecord(in, version);
    }

    /** Returns null, having read nothing, for a record that needs the host's reader. */
    private static @Nullable SerializedRepositoryRecord readDirectly(DataInputStream in, FlowFileDecoder flowFiles)
            throws IOException {
        in.mark(RecordEncoder.CREATE.length);
        byte[] start = in.readNBytes(RecordEncoder.CREATE.length);
        boolean created = Arrays.equals(start, RecordEncoder.CREATE);
        if (!created && !Arrays.equals(start, RecordEncoder.UPDATE)) {
            in.reset();
            return null;
        }
        FlowFileRecord flowFile = flowFiles.read(in);
        String queue = flowFiles.readName(in);
        if (FlowFileDecoder.isPresent(in)) {
            in.readUTF(); // a swap location, which means nothing in these types
        }
        return Records.of(created ? RepositoryRecordType.CREATE : RepositoryRecordType.UPDATE, flowFile, queue, null);
    }

    private final class InARecord implements FlowFileDecoder.Format {
        @Override
        public void write(FlowFileRecord flowFile, ByteArrayOutputStream out) throws IOException {
            serializeRecord(Records.of(RepositoryRecordType.UPDATE, flowFile, "q", null), new DataOutputStream(out));
        }

        @Override
        public FlowFileRecord read(DataInputStream in, FlowFileDecoder decoder) throws IOException {
            return Objects.requireNonNull(readDirectly(in, decoder)).getFlowFileRecord();
        }
    }
}
