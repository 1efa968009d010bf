package io.claimmanager.recovery;

import io.claimmanager.journal.Notes;
import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.SegmentAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where the whole part of our journals ends.
 *
 * @param opening that of the last journal kept
 * @param transaction the last transaction kept
 * @param trusted the end of the part that is known to have been synced
 * @param kept the end of the last transaction kept
 * @param unfinished the last word on each segment that the kept journal lists
 * @param verified checksums that matched, of bytes that may still be only in the page cache
 * @param undone the commits whose records were whole, and that are not kept
 * @param fault what is wrong with the content of the first of those
 */
public record JournalEnd(
        Notes.Opening opening,
        long transaction,
        Position trusted,
        Position kept,
        Map<SegmentAddress, ContentCheck> unfinished,
        List<ContentCheck> verified,
        long undone,
        @Nullable String fault) {

    /** An offset in the journal of that name. */
    public record Position(long journal, long offset) {

        /** Returns how many of a journal's bytes come before this position. */
        long within(long name, long size) {
            return name < journal ? size : name == journal ? offset : 0;
        }
    }

    /** Returns the segments whose bytes had to be verified. */
    public Set<SegmentAddress> checked() {
        return verified.stream().map(ContentCheck::segment).collect(Collectors.toSet());
    }

    /** Says whether a segment may end in bytes that never reached the disk whole. */
    public boolean isUnfinished(SegmentAddress segment) {
        return unfinished.containsKey(segment) || segment.isNumberedFrom(opening.nextNumber());
    }
}
