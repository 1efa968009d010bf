package io.claimmanager.flowfile;

import io.claimmanager.sync.RecentReads;
import io.claimmanager.usage.Ranges.Range;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;

/**
 * Tells a commit that brings data in from one that could be redone from what is recorded. It asks for evidence about
 * each FlowFile, and without it says ingest:
 *
 * <ul>
 *   <li>New content on a recorded FlowFile needs the old content to have been read. A fetch does not read.
 *   <li>A new FlowFile must share the content claim of a recorded one in the commit, or continue a lineage whose
 *       recorded FlowFiles in the commit were all read, since any of them may be its parent. Lineage is only a
 *       millisecond, so the FlowFile must also be younger than it, as no source's is.
 * </ul>
 */
final class IngestRule {

    private final RecentReads reads;

    IngestRule(RecentReads reads) {
        this.reads = reads;
    }

    boolean isIngest(List<Change> changes) {
        boolean anyRecorded = false;
        boolean anyNew = false;
        for (Change change : changes) {
            anyRecorded |= change.before() != null;
            if (change.after() == null) {
                continue;
            }
            if (change.before() == null) {
                anyNew = true;
            } else if ((!change.keepsContent() || change.record().isContentModified()) && !wasRead(change)) {
                return true;
            }
        }
        return anyNew && !(anyRecorded && allNewOnesDescend(changes));
    }

    /** Says whether a commit leaves more bytes, or as many bytes in more FlowFiles, than it found. */
    static boolean grows(List<Change> changes) {
        long bytes = 0;
        int flowFiles = 0;
        for (Change change : changes) {
            if (change.after() != null) {
                bytes += change.after().getSize();
                flowFiles++;
            }
            if (change.before() != null) {
                bytes -= change.before().getSize();
                flowFiles--;
            }
        }
        return bytes > 0 || (bytes == 0 && flowFiles > 0);
    }

    private boolean allNewOnesDescend(List<Change> changes) {
        Set<ContentClaim> parentClaims = Collections.newSetFromMap(new IdentityHashMap<>());
        Map<Long, Boolean> lineagesRead = new HashMap<>();
        for (Change change : changes) {
            if (change.before() != null) {
                parentClaims.add(change.before().getContentClaim());
                lineagesRead.merge(change.before().getLineageStartDate(), wasRead(change), Boolean::logicalAnd);
            }
        }
        for (Change change : changes) {
            FlowFileRecord child = change.after();
            if (change.before() == null && child != null) {
                boolean clone = child.getContentClaim() != null && parentClaims.contains(child.getContentClaim());
                boolean derived = child.getLineageStartDate() < child.getEntryDate()
                        && lineagesRead.getOrDefault(child.getLineageStartDate(), false);
                if (!clone && !derived) {
                    return false;
                }
            }
        }
        return true;
    }

    /** A read from before the session took the FlowFile was another session's, which rolled back. */
    private boolean wasRead(Change change) {
        FlowFileRecord before = change.before();
        if (before == null
                || before.getContentClaim() == null
                || !(change.record() instanceof StandardRepositoryRecord record)) {
            return false;
        }
        Range range = Range.of(before);
        return reads.wasReadSince(before.getContentClaim(), range.from(), range.to(), record.getStartNanos());
    }
}
