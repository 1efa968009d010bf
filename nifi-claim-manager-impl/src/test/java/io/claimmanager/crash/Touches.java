package io.claimmanager.crash;

import io.claimmanager.testkit.Address;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.flowfile.FlowFile;

/**
 * The content claims that one thread may have read. A repository sees which claim a thread reads, but not for which
 * FlowFile. So a fetch is told from a rewrite only if its thread reads no clone of that FlowFile before it commits.
 */
final class Touches {

    private record Start(String file, long offset) {}

    private final Map<Start, Integer> counts = new HashMap<>();

    /** Notes a FlowFile, and returns a test of whether its claim has been left alone since. */
    BooleanSupplier touch(FlowFile flowFile) {
        ContentClaim claim = ((FlowFileRecord) flowFile).getContentClaim();
        return claim == null
                ? () -> true
                : touch(new Start(claim.getResourceClaim().getId(), claim.getOffset()));
    }

    void touch(Address address) {
        touch(new Start(address.id(), address.offset()));
    }

    private BooleanSupplier touch(Start start) {
        int count = counts.merge(start, 1, Integer::sum);
        return () -> counts.get(start) == count;
    }
}
