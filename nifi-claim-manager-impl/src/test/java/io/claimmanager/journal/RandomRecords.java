package io.claimmanager.journal;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;

/** Seeded FlowFiles and records of every shape, with awkward text. */
public final class RandomRecords {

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
    private final SplittableRandom random = new SplittableRandom(1);

    /** Returns all that is stored of a FlowFile, whose own {@code equals} looks only at its id. */
    public static List<Object> describe(FlowFileRecord flowFile) {
        List<Object> fields = new ArrayList<>(List.of(
                flowFile.getId(),
                flowFile.getEntryDate(),
                flowFile.getLineageStartDate(),
                flowFile.getLineageStartIndex(),
                flowFile.getLastQueueDate(),
                flowFile.getQueueDateIndex(),
                flowFile.getSize(),
                flowFile.getPenaltyExpirationMillis(),
                flowFile.getContentClaimOffset(),
                flowFile.getAttributes()));
        ContentClaim claim = flowFile.getContentClaim();
        if (claim != null) {
            ResourceClaim segment = claim.getResourceClaim();
            fields.addAll(List.of(
                    segment, segment.isLossTolerant(), segment.isWritable(), claim.getOffset(), claim.getLength()));
        }
        return fields;
    }

    public FlowFileRecord flowFile() {
        StandardFlowFileRecord.Builder flowFile = new StandardFlowFileRecord.Builder()
                .id(random.nextLong())
                .entryDate(random.nextLong())
                .lineageStart(random.nextLong(), random.nextLong())
                .lastQueued(random.nextLong(), random.nextLong())
                .size(random.nextLong(1L << 48));
        for (int i = random.nextInt(1 << random.nextInt(7)); i > 0; i--) {
            flowFile.addAttribute("k" + text(), text());
        }
        if (random.nextInt(4) > 0) {
            StandardContentClaim claim = new StandardContentClaim(
                    claims.newResourceClaim(name(), name(), name(), random.nextBoolean(), false), random.nextLong());
            claim.setLength(random.nextBoolean() ? -1 : random.nextLong(Long.MAX_VALUE));
            flowFile.contentClaim(claim).contentClaimOffset(random.nextLong());
        }
        return flowFile.build();
    }

    SerializedRepositoryRecord record() {
        RepositoryRecordType type = TYPES[random.nextInt(random.nextBoolean() ? 2 : TYPES.length)];
        boolean located = type.name().startsWith("SWAP") || random.nextInt(20) == 0;
        return Records.of(type, flowFile(), name(), located ? name() : null);
    }

    String name() {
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
