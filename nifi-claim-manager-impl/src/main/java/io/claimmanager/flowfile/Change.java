package io.claimmanager.flowfile;

import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.jspecify.annotations.Nullable;

/**
 * One FlowFile in a commit: as it is recorded, and as it will be. References and evidence follow from these two. They
 * never follow from the record's type, which NiFi does not set reliably.
 */
record Change(
        RepositoryRecord record,
        @Nullable FlowFileRecord before,
        @Nullable FlowFileRecord after) {

    boolean keepsContent() {
        return sameContent(before, after);
    }

    /** Says whether two FlowFiles need the same bytes. One that is absent needs none. */
    static boolean sameContent(@Nullable FlowFileRecord one, @Nullable FlowFileRecord other) {
        ContentClaim first = claimOf(one);
        ContentClaim second = claimOf(other);
        if (one == null || other == null || first == null || second == null) {
            return first == null && second == null;
        }
        return first.getOffset() == second.getOffset()
                && one.getContentClaimOffset() == other.getContentClaimOffset()
                && one.getSize() == other.getSize()
                && first.getResourceClaim().equals(second.getResourceClaim());
    }

    static @Nullable ContentClaim claimOf(@Nullable FlowFileRecord flowFile) {
        return flowFile == null ? null : flowFile.getContentClaim();
    }
}
