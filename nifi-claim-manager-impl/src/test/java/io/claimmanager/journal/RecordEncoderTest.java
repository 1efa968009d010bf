package io.claimmanager.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.junit.jupiter.api.Test;
import org.wali.SerDe;

/** Our encoder and NiFi's serde write the same bytes. */
class RecordEncoderTest {
    private final StandardResourceClaimManager claims = new StandardResourceClaimManager();
    private final SerDe<SerializedRepositoryRecord> serde =
            new StandardRepositoryRecordSerdeFactory(claims).createSerDe(null);
    private final RandomRecords random = new RandomRecords();

    @Test
    void randomRecordsAreEncodedByteForByteAsNiFiEncodesThem() throws IOException {
        RecordEncoder encoder = new RecordEncoder(serde);
        assertThat(encoder.isDirect()).isTrue();

        for (int transaction = 0; transaction < 1000; transaction++) {
            FrameBuffer ours = new FrameBuffer();
            ByteArrayOutputStream theirs = new ByteArrayOutputStream();
            for (int i = 0; i < 5; i++) {
                SerializedRepositoryRecord record = random.record();
                encoder.write(record, ours);
                serde.serializeRecord(record, new DataOutputStream(theirs));
            }
            assertThat(ours.from(0).mismatch(ByteBuffer.wrap(theirs.toByteArray())))
                    .as("the first difference in transaction %d", transaction)
                    .isEqualTo(-1);
        }
    }
}
