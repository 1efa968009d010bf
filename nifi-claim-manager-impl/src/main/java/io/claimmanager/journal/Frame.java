package io.claimmanager.journal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One transaction in NiFi's journal format: a marker, an id, a length and records. Ours end in {@link Notes} and a
 * checksum, carried seven bytes at a time by DELETE records of negative FlowFile ids, which NiFi replays as no-ops.
 *
 * @param records NiFi's own records, without ours
 * @param length the bytes that the whole frame takes in its file
 */
public record Frame(long transaction, ByteBuffer records, Notes notes, int length) {

    static final int PREAMBLE = 1 + Long.BYTES + Integer.BYTES;
    static final byte MARKER = 64;

    /** Records move to an overflow file long before this, so only notes could reach it. */
    static final int LONGEST_BODY = 256 << 20;

    private static final int CARRIER = RecordEncoder.DELETE.length + Long.BYTES;
    private static final int CARRIED = 7;
    private static final long NOTE_TAG = 0xC4L << 56;
    private static final long SEAL_TAG = 0xC5L << 56;
    private static final long TAG_MASK = 0xFFL << 56;

    /** Returns a buffer for a frame without records. */
    static FrameBuffer empty() {
        FrameBuffer frame = new FrameBuffer();
        frame.truncate(PREAMBLE);
        return frame;
    }

    /** Turns a buffer that holds room for the preamble, then records, into a frame. */
    static void seal(FrameBuffer frame, long transaction, Notes notes, FrameBuffer scratch) throws IOException {
        scratch.truncate(0);
        notes.write(transaction, scratch);
        int carriers = Math.ceilDiv(scratch.size(), CARRIED);
        if (frame.size() + (carriers + 1L) * CARRIER > LONGEST_BODY) {
            throw new IOException("A commit cannot name " + notes.checks().size() + " new content files at once");
        }
        ByteBuffer text = scratch.room(Long.BYTES).putLong(0);
        ByteBuffer out = frame.room((carriers + 1) * CARRIER);
        for (int i = 0; i < carriers; i++) {
            out.put(RecordEncoder.DELETE).putLong(NOTE_TAG | (text.getLong(i * CARRIED) >>> Byte.SIZE));
        }
        out.put(RecordEncoder.DELETE).putLong(SEAL_TAG | ((long) carriers << Integer.SIZE));
        out.put(0, MARKER).putLong(1, transaction).putInt(1 + Long.BYTES, out.position() - PREAMBLE);
        int checked = out.position() - Integer.BYTES;
        out.putInt(checked, crc(out.slice(0, checked)));
    }

    /** Returns the length of the frame that starts with this preamble, or -1 if none of ours does. */
    static int length(ByteBuffer preamble) {
        int body = preamble.getInt(1 + Long.BYTES);
        return preamble.get(0) == MARKER && body >= 2 * CARRIER && body <= LONGEST_BODY ? PREAMBLE + body : -1;
    }

    /** Returns null if the bytes are not one whole frame of ours. */
    static @Nullable Frame parse(ByteBuffer bytes) throws IOException {
        int length = bytes.remaining();
        long seal = bytes.getLong(length - Long.BYTES);
        int carriers = (int) (seal >>> Integer.SIZE) & 0xFFFFFF;
        int notesStart = length - (carriers + 1) * CARRIER;
        if ((seal & TAG_MASK) != SEAL_TAG
                || notesStart < PREAMBLE
                || (int) seal != crc(bytes.slice(0, length - Integer.BYTES))) {
            return null;
        }
        ByteBuffer text = ByteBuffer.allocate(carriers * CARRIED);
        for (int i = 1; i <= carriers; i++) {
            text.put(bytes.slice(notesStart + i * CARRIER - CARRIED, CARRIED));
        }
        long transaction = bytes.getLong(1);
        return new Frame(
                transaction,
                bytes.slice(PREAMBLE, notesStart - PREAMBLE),
                Notes.read(transaction, text.flip()),
                length);
    }

    static int crc(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
