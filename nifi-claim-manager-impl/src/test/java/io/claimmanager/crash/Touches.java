package io.claimmanager.crash;

import io.claimmanager.testkit.Address;
import io.claimmanager.usage.Ranges.Range;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.flowfile.FlowFile;

/**
 * The content that one thread may have read. A repository sees where a read begins, but not for which FlowFile. So a
 * fetch passes for a rewrite if, before it commits, its thread reads from the same first byte, or reads a slice of the
 * whole claim that the fetch replaces.
 */
final class Touches {

    private record Start(String file, long offset, boolean anySlice) {}

    private final Map<Start, Integer> counts = new HashMap<>();

    /** Notes a FlowFile, and returns a test of whether its content has been left alone since. */
    BooleanSupplier touch(FlowFile flowFile) {
        FlowFileRecord record = (FlowFileRecord) flowFile;
        ContentClaim claim = record.getContentClaim();
        if (claim == null) {
            return () -> true;
        }
        String file = claim.getResourceClaim().getId();
        BooleanSupplier start = touch(new Start(file, Range.of(record).from(), false));
        BooleanSupplier slices = touch(new Start(file, claim.getOffset(), true));
        boolean whole = Range.of(record).length() == claim.getLength();
        return () -> start.getAsBoolean() && (!whole || slices.getAsBoolean());
    }

    void touch(Address address) {
        touch(new Start(address.id(), address.offset(), false));
    }

    private BooleanSupplier touch(Start start) {
        int count = counts.merge(start, 1, Integer::sum);
        return () -> counts.get(start) == count;
    }
}
