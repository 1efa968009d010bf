package io.claimmanager.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.ContentCheck.Piece;
import io.claimmanager.sync.SegmentAddress;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What we add to one of NiFi's transactions. The encoding is in docs/formats.md.
 *
 * @param watermark the last transaction that was durable when this one was appended
 * @param opening present in the first transaction of a journal
 */
public record Notes(long watermark, @Nullable Opening opening, List<ContentCheck> checks) {

    static final int FORMAT_VERSION = 2;

    /**
     * What a journal says first. With it, the checks list every unfinished segment.
     *
     * @param repository identifies the FlowFile repository to its containers
     * @param nextNumber segments numbered from here on are unfinished too
     */
    public record Opening(long repository, long nextNumber, int headerCrc) {}

    void write(long transaction, FrameBuffer out) {
        putNumber(out, opening == null ? 0 : FORMAT_VERSION);
        putNumber(out, transaction - watermark);
        if (opening != null) {
            putNumber(out, opening.repository);
            putNumber(out, opening.nextNumber);
            out.room(Integer.BYTES).putInt(opening.headerCrc);
        }
        putNumber(out, checks.size());
        for (ContentCheck check : checks) {
            byte[] container = check.segment().container().getBytes(UTF_8);
            putNumber(out, container.length);
            out.room(container.length).put(container);
            putNumber(out, check.segment().section());
            putNumber(out, check.segment().millis());
            putNumber(out, check.segment().number());
            putNumber(out, check.committed());
            putNumber(out, check.owed());
            putNumber(out, check.pieces().size());
            for (Piece piece : check.pieces()) {
                putNumber(out, piece.from());
                putNumber(out, piece.to() - piece.from());
                out.room(Integer.BYTES).putInt(piece.crc());
            }
        }
    }

    /** Reads notes whose frame has passed its checksum, so that a fault here is no torn write. */
    static Notes read(long transaction, ByteBuffer in) throws IOException {
        try {
            long version = number(in);
            if (version > FORMAT_VERSION) {
                throw new IOException(("The journal is in the claim manager's format %d, and this release reads up to"
                                + " %d. Install the release that wrote it, or a later one.")
                        .formatted(version, FORMAT_VERSION));
            }
            long watermark = transaction - number(in);
            Opening opening = version == 0 ? null : new Opening(number(in), number(in), in.getInt());
            List<ContentCheck> checks = new ArrayList<>();
            for (int left = count(in); left > 0; left--) {
                checks.add(readCheck(in));
            }
            return new Notes(watermark, opening, checks);
        } catch (BufferUnderflowException | ArithmeticException e) {
            throw new IOException("The notes of transaction " + transaction + " are malformed", e);
        }
    }

    private static ContentCheck readCheck(ByteBuffer in) {
        byte[] container = new byte[count(in)];
        in.get(container);
        SegmentAddress segment =
                new SegmentAddress(new String(container, UTF_8), Math.toIntExact(number(in)), number(in), number(in));
        long committed = number(in);
        long owed = number(in);
        List<Piece> pieces = new ArrayList<>();
        for (int left = count(in); left > 0; left--) {
            long from = number(in);
            pieces.add(new Piece(from, Math.addExact(from, number(in)), in.getInt()));
        }
        return new ContentCheck(segment, committed, owed, pieces);
    }

    private static void putNumber(FrameBuffer out, long number) {
        ByteBuffer bytes = out.room(10);
        long rest = number;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes.put((byte) (rest | 0x80));
        }
        bytes.put((byte) rest);
    }

    private static long number(ByteBuffer in) {
        long number = 0;
        for (int shift = 0; shift < 63; shift += 7) {
            byte next = in.get();
            number |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return number;
            }
        }
        throw new ArithmeticException("A number is longer than 63 bits");
    }

    /** Reads how many items follow. Each takes a byte at least. */
    private static int count(ByteBuffer in) {
        long count = number(in);
        if (count > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) count;
    }
}
