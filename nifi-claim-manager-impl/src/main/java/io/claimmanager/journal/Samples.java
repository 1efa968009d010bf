package io.claimmanager.journal;

import java.util.Map;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;

/** The FlowFiles on which our encoding and decoding are compared with the host's. No two fields have one value. */
final class Samples {

    private Samples() {}

    static FlowFileRecord withoutContent() {
        return builder().build();
    }

    static FlowFileRecord withContent() {
        StandardContentClaim claim = new StandardContentClaim(
                new StandardResourceClaimManager().newResourceClaim("c", "1", "2-3", true, false), 4);
        claim.setLength(50);
        return builder().contentClaim(claim).contentClaimOffset(12).size(13).build();
    }

    private static StandardFlowFileRecord.Builder builder() {
        return new StandardFlowFileRecord.Builder()
                .id(-6)
                .entryDate(7)
                .lineageStart(8, 9)
                .lastQueued(10, 11)
                .addAttributes(Map.of("name", "caf\u00e9", "other", ""));
    }
}
