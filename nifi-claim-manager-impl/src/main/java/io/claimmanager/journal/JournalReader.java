package io.claimmanager.journal;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.jspecify.annotations.Nullable;
import org.wali.SerDe;

/** Reads one of our journals as far as it is whole. No byte reaches NiFi's serde before it has passed a checksum. */
public final class JournalReader implements Closeable {

    private static final int WINDOW = 1 << 20;

    private final DiskFile file;
    private final RepositoryRecordSerdeFactory serdes;
    private final long name;
    private long size;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowStart;
    private long position;
    private long expected;
    private @Nullable SerDe<SerializedRepositoryRecord> serde;
    private int serdeVersion;

    public JournalReader(JournalDirectory journals, long name, RepositoryRecordSerdeFactory serdes) throws IOException {
        this.file = journals.disk().open(journals.journal(name), Disk.Access.READ);
        this.serdes = serdes;
        this.name = name;
        this.expected = name + 1;
    }

    /** Returns the offset after the last frame read, or 0 if not even the opening was whole. */
    public long position() {
        return position;
    }

    /** Returns the next frame, or null where the journal ends or stops being whole. */
    public @Nullable Frame next() throws IOException {
        if (position == 0) {
            return opening();
        }
        Frame frame = frameAt(position, expected);
        if (frame != null) {
            position += frame.length();
            expected++;
        }
        return frame;
    }

    /** Decodes the records of a frame that this reader returned. That works after it is closed, too. */
    public void decode(Frame frame, Consumer<SerializedRepositoryRecord> into) throws IOException {
        DataInputStream in = stream(frame.records());
        SerDe<SerializedRepositoryRecord> reader = serde;
        while (reader != null && (in.available() > 0 || reader.isMoreInExternalFile())) {
            into.accept(reader.deserializeEdit(in, Map.of(), serdeVersion));
        }
        if (reader != null) {
            reader.deserializeRecord(in, serdeVersion); // at the end of its input, the serde closes an overflow file
        }
    }

    /**
     * Searches the unread rest for whole frames, and returns the highest watermark among them, or -1. The work is
     * bounded by a multiple of the file's size.
     */
    public long highestLaterWatermark() throws IOException {
        size = file.size();
        long highest = -1;
        long budget = 4 * size;
        long at = position;
        while (at + Frame.PREAMBLE <= size && budget > 0) {
            ByteBuffer preamble = bytes(at, Frame.PREAMBLE);
            long transaction = preamble.getLong(1);
            Frame frame = null;
            if (Frame.length(preamble) > 0 && transaction > name && transaction - name <= size) {
                budget -= Math.min(Frame.length(preamble), size - at);
                frame = frameAt(at, transaction);
            }
            highest = Math.max(highest, frame == null ? -1 : frame.notes().watermark());
            at += frame == null ? 1 : frame.length();
        }
        return highest;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private @Nullable Frame opening() throws IOException {
        size = file.size();
        ByteBuffer start = bytes(0, (int) Math.min(size, 2 * JournalHeader.LONGEST));
        DataInputStream in = stream(start);
        JournalHeader header;
        try {
            header = JournalHeader.read(in);
        } catch (IOException malformed) {
            return null;
        }
        int headerLength = start.remaining() - in.available();
        Frame frame = frameAt(headerLength, expected);
        Notes.Opening opening = frame == null ? null : frame.notes().opening();
        if (frame == null || opening == null || opening.headerCrc() != Frame.crc(start.slice(0, headerLength))) {
            return null;
        }
        serde = header.serde(serdes);
        serdeVersion = header.serdeVersion();
        position = (long) headerLength + frame.length();
        expected++;
        return frame;
    }

    private @Nullable Frame frameAt(long at, long transaction) throws IOException {
        if (at + Frame.PREAMBLE > size) {
            return null;
        }
        ByteBuffer preamble = bytes(at, Frame.PREAMBLE);
        int length = Frame.length(preamble);
        boolean plausible = length > 0 && at + length <= size && preamble.getLong(1) == transaction;
        return plausible ? Frame.parse(bytes(at, length)) : null;
    }

    /** Returns bytes that exist. They stay valid, because a window is never reused. */
    private ByteBuffer bytes(long at, int length) throws IOException {
        if (at < windowStart || at + length > windowStart + window.capacity()) {
            window = ByteBuffer.allocate((int) Math.min(size - at, Math.max(length, WINDOW)));
            windowStart = at;
            file.read(window, at);
        }
        return window.slice((int) (at - windowStart), length);
    }

    private static DataInputStream stream(ByteBuffer bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes.array(), bytes.arrayOffset(), bytes.remaining()));
    }
}
