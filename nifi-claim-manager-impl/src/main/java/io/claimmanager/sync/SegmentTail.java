package io.claimmanager.sync;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The part of a segment that may not be on disk yet, as the journal, the barrier and the reclaimers see it. */
public interface SegmentTail {

    /**
     * Hands buffered bytes up to an offset to the operating system.
     *
     * @return false if some have not reached this repository yet
     * @throws IOException if some never will
     */
    boolean flushThrough(long end) throws IOException;

    /**
     * Returns what the journal must add to its knowledge of this segment, or null if nothing. It takes effect with
     * {@link #journalled}; both are called under the journal's lock, and neither blocks.
     *
     * @param whole the end of the last range in this commit whose bytes have all been written, or 0
     * @param owed the end of the last one whose bytes have not, or 0
     */
    @Nullable
    ContentCheck check(long whole, long owed);

    void journalled(ContentCheck check, long transaction);

    /** Says whether a committed range still lacks bytes, as far as the journal knows. */
    boolean isOwing();

    /** Makes every byte that a journalled check covers durable. */
    void syncJournalled() throws IOException;

    /** Makes every written byte durable. */
    void sync() throws IOException;

    /** Closes the file without syncing it, and takes no more bytes. */
    void discard() throws IOException;
}
