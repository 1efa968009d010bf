package io.claimmanager.testkit;

import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.flowfile.FlowFile;

/** Where a FlowFile's bytes are, as a provenance event records it. It holds no claim and outlives a node. */
public record Address(String container, String section, String id, long offset, long size) {

    /** Returns the address of a FlowFile that has content. */
    public static Address of(FlowFile flowFile) {
        FlowFileRecord record = (FlowFileRecord) flowFile;
        ContentClaim claim = record.getContentClaim();
        ResourceClaim file = claim.getResourceClaim();
        return new Address(
                file.getContainer(),
                file.getSection(),
                file.getId(),
                claim.getOffset() + record.getContentClaimOffset(),
                record.getSize());
    }
}
