package io.claimmanager.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.apache.nifi.controller.repository.schema.ContentClaimSchema;
import org.apache.nifi.controller.repository.schema.RepositoryRecordFieldMap;
import org.apache.nifi.controller.repository.schema.RepositoryRecordSchema;
import org.apache.nifi.controller.repository.schema.RepositoryRecordUpdate;
import org.apache.nifi.repository.schema.NoOpFieldCache;
import org.apache.nifi.repository.schema.RecordSchema;
import org.apache.nifi.repository.schema.SchemaRecordWriter;
import org.junit.jupiter.api.Test;
import org.wali.SerDe;

/** Our decoder and NiFi's serde read the same records. */
class RecordDecoderTest {

    private final StandardResourceClaimManager claims = new StandardResourceClaimManager();
    private final SerDe<SerializedRepositoryRecord> hosts =
            new StandardRepositoryRecordSerdeFactory(claims).createSerDe(null);
    private final RecordDecoder ours =
            (RecordDecoder) RecordDecoder.factory(claims, new NoOpFieldCache()).createSerDe(null);
    private final ByteArrayOutputStream file = new ByteArrayOutputStream();

    @Test
    void randomRecordsAreDecodedAsNiFiDecodesThem() throws IOException {
        RandomRecords random = new RandomRecords();
        hosts.writeHeader(new DataOutputStream(file));
        for (int i = 0; i < 3000; i++) {
            hosts.serializeRecord(random.record(), new DataOutputStream(file));
        }

        assertThat(readWith(ours)).hasSize(3000).isEqualTo(readWith(hosts));
        assertThat(ours.isDirect()).isTrue();
    }

    @Test
    void aFileWithAnOlderSchemaIsLeftToNiFi() throws IOException {
        RecordSchema older = RepositoryRecordSchema.REPOSITORY_RECORD_SCHEMA_V1;
        SerializedRepositoryRecord record = Records.of(RepositoryRecordType.UPDATE, Samples.withContent(), "q", null);
        RepositoryRecordFieldMap fields = new RepositoryRecordFieldMap(
                record, RepositoryRecordSchema.CREATE_OR_UPDATE_SCHEMA_V1, ContentClaimSchema.CONTENT_CLAIM_SCHEMA_V1);
        older.writeTo(file);
        new SchemaRecordWriter().writeRecord(new RepositoryRecordUpdate(fields, older), file);

        assertThat(readWith(ours)).containsExactly(describe(record));
        assertThat(ours.isDirect()).isFalse();
    }

    private List<List<Object>> readWith(SerDe<SerializedRepositoryRecord> serde) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(file.toByteArray()));
        serde.readHeader(in);
        List<List<Object>> records = new ArrayList<>();
        while (in.available() > 0) {
            records.add(describe(serde.deserializeRecord(in, serde.getVersion())));
        }
        return records;
    }

    /** NiFi gives a FlowFile that is recorded only by its id the time of day. */
    private static List<Object> describe(SerializedRepositoryRecord record) {
        boolean idOnly =
                record.getType() == RepositoryRecordType.DELETE || record.getType() == RepositoryRecordType.SWAP_OUT;
        return Arrays.asList(
                record.getType(),
                record.getQueueIdentifier(),
                record.getSwapLocation(),
                idOnly ? record.getFlowFileRecord().getId() : RandomRecords.describe(record.getFlowFileRecord()));
    }
}
