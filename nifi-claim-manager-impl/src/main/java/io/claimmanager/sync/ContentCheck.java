package io.claimmanager.sync;

import java.util.List;

/**
 * What the journal says of a segment that is not yet known to be whole on disk.
 *
 * @param committed the end of the last committed range whose bytes have all been written
 * @param owed the end of a committed range whose last bytes are still in a session's heap, or 0
 * @param pieces the checksums of bytes that neither a sync nor an earlier check has covered
 */
public record ContentCheck(SegmentAddress segment, long committed, long owed, List<Piece> pieces) {

    /** A range and its CRC-32C. */
    public record Piece(long from, long to, int crc) {}
}
