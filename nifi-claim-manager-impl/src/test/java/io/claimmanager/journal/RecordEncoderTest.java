package io.claimmanager.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.junit.jupiter.api.Test;
import org.wali.SerDe;

/** Our encoder and NiFi's serde write the same bytes. */
class RecordEncoderTest {
    private static final String[] ALPHABETS = {
        "abcxyz019 .-", "\u00e9\u00df\u07ff\u0800\u65e5\uffff", "\0\n\u007f\u0080", "\ud83d\ude00", "\ud800a\udfff"
    };
    private static final RepositoryRecordType[] TYPES = {
        RepositoryRecordType.CREATE,
        RepositoryRecordType.UPDATE,
        RepositoryRecordType.DELETE,
        RepositoryRecordType.CONTENTMISSING,
        RepositoryRecordType.SWAP_IN,
        RepositoryRecordType.SWAP_OUT
    };

    private final StandardResourceClaimManager claims = new StandardResourceClaimManager();
    private final SerDe<SerializedRepositoryRecord> serde =
            new StandardRepositoryRecordSerdeFactory(claims).createSerDe(null);
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void randomRecordsAreEncodedByteForByteAsNiFiEncodesThem() throws IOException {
        RecordEncoder encoder = new RecordEncoder(serde);
        assertThat(encoder.isDirect()).isTrue();

        for (int transaction = 0; transaction < 1000; transaction++) {
            FrameBuffer ours = new FrameBuffer();
            ByteArrayOutputStream theirs = new ByteArrayOutputStream();
            for (int i = 0; i < 5; i++) {
                SerializedRepositoryRecord record = anyRecord();
                encoder.write(record, ours);
                serde.serializeRecord(record, new DataOutputStream(theirs));
            }
            assertThat(ours.from(0).mismatch(ByteBuffer.wrap(theirs.toByteArray())))
                    .as("the first difference in transaction %d", transaction)
                    .isEqualTo(-1);
        }
    }

    private SerializedRepositoryRecord anyRecord() {
        StandardFlowFileRecord.Builder flowFile = new StandardFlowFileRecord.Builder()
                .id(random.nextLong())
                .entryDate(random.nextLong())
                .lineageStart(random.nextLong(), random.nextLong())
                .lastQueued(random.nextLong(), random.nextLong())
                .size(random.nextLong(Long.MAX_VALUE));
        for (int i = random.nextInt(1 << random.nextInt(7)); i > 0; i--) {
            flowFile.addAttribute("k" + text(), text());
        }
        if (random.nextInt(4) > 0) {
            StandardContentClaim claim = new StandardContentClaim(
                    claims.newResourceClaim(name(), name(), name(), random.nextBoolean(), false), random.nextLong());
            claim.setLength(random.nextBoolean() ? -1 : random.nextLong(Long.MAX_VALUE));
            flowFile.contentClaim(claim).contentClaimOffset(random.nextLong());
        }
        RepositoryRecordType type = TYPES[random.nextInt(random.nextBoolean() ? 2 : TYPES.length)];
        boolean located = type.name().startsWith("SWAP") || random.nextInt(20) == 0;
        return Records.of(type, flowFile.build(), name(), located ? name() : null);
    }

    private String name() {
        return text(random.nextInt(10) == 0 ? ALPHABETS.length : 1, random.nextInt(40));
    }

    /** Returns text that is sometimes empty, and sometimes longer than a 16-bit length can say. */
    private String text() {
        return text(ALPHABETS.length, random.nextInt(1000) == 0 ? random.nextInt(65_000, 200_000) : random.nextInt(20));
    }

    private String text(int alphabets, int length) {
        int[] letters = ALPHABETS[random.nextInt(alphabets)].codePoints().toArray();
        return new String(
                random.ints(length, 0, letters.length).map(i -> letters[i]).toArray(), 0, length);
    }
}
