package io.claimmanager.content;

import io.claimmanager.disk.DiskFile;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Usage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.apache.nifi.controller.repository.claim.ContentClaim;

/**
 * Reads one claim, up to its current length or, if it has none, to the end of its file. Bytes that should be there
 * and are not, or that have been given back, are a {@link ContentNotFoundException} with the caller's own claim, which
 * is how NiFi finds the FlowFile. Any other fault is an {@link IOException}, because NiFi drops a FlowFile whose
 * content is not found. Not thread-safe.
 */
final class ContentInput extends InputStream {

    private static final int SMALLEST_BUFFER = 8 * 1024;
    private static final int LARGEST_BUFFER = 64 * 1024;
    private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

    private final ContentClaim claim;
    private final Readers readers;
    private Readers.Lease lease;
    private boolean noted;
    private ByteBuffer buffer = EMPTY;

    /** The offset in the file of the next byte to return. */
    private long position;

    private long mark;
    private boolean closed;

    ContentInput(ContentClaim claim, Readers readers) throws IOException {
        this.claim = claim;
        this.readers = readers;
        this.lease = readers.open(claim);
        this.position = claim.getOffset();
        this.mark = position;
    }

    @Override
    public int read() throws IOException {
        if (!buffer.hasRemaining() && !fill()) {
            return -1;
        }
        position++;
        return buffer.get() & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length == 0) {
            return 0;
        }
        int read;
        if (!buffer.hasRemaining() && length >= Math.min(LARGEST_BUFFER / 2, end() - position)) {
            read = fetch(ByteBuffer.wrap(bytes, offset, length));
        } else {
            read = buffer.hasRemaining() || fill() ? Math.min(length, buffer.remaining()) : 0;
            buffer.get(bytes, offset, read);
        }
        position += read;
        return read == 0 ? -1 : read;
    }

    @Override
    public long skip(long count) throws IOException {
        long skipped = Math.clamp(count, 0, remaining());
        seek(position + skipped);
        return skipped;
    }

    @Override
    public int available() throws IOException {
        return (int) Math.min(Integer.MAX_VALUE, remaining());
    }

    @Override
    public boolean markSupported() {
        return true;
    }

    @Override
    public void mark(int readLimit) {
        mark = position;
    }

    @Override
    public void reset() {
        seek(mark);
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            buffer = EMPTY;
            lease.handle().release();
        }
    }

    private long end() {
        long length = claim.getLength();
        return length < 0 ? Long.MAX_VALUE : claim.getOffset() + length;
    }

    private long remaining() throws IOException {
        long end = end();
        if (end == Long.MAX_VALUE) {
            renewLease();
            Readers.flush(lease.usage(), end);
            end = lease.file().size();
        }
        return Math.max(0, end - position);
    }

    private void renewLease() throws IOException {
        if (closed) {
            throw new IOException("Stream is closed");
        }
        if (!lease.handle().renew()) {
            lease = readers.open(claim);
        }
    }

    private void seek(long target) {
        long ahead = target - position;
        buffer.position(ahead >= 0 && ahead < buffer.remaining() ? buffer.position() + (int) ahead : buffer.limit());
        position = target;
    }

    /** Reads ahead, by more each time: a small FlowFile is often a slice of a large claim. */
    private boolean fill() throws IOException {
        int wanted = Math.clamp(4L * buffer.capacity(), SMALLEST_BUFFER, LARGEST_BUFFER);
        int size = Math.clamp(end() - position, 1, wanted);
        ByteBuffer next = size > buffer.capacity() ? ByteBuffer.allocate(size) : buffer.clear();
        buffer = EMPTY;
        fetch(next);
        buffer = next.flip();
        return buffer.hasRemaining();
    }

    /** Reads at the current position without moving it. Returns 0 at the end. */
    private int fetch(ByteBuffer into) throws IOException {
        long end = end();
        if (position >= end && !closed) {
            return 0;
        }
        renewLease();
        Usage usage = lease.usage();
        Ranges kept = lease.kept();
        DiskFile file = lease.file();
        long reach = kept == null ? end : Math.min(end, kept.reach(position));
        if (reach == position) {
            throw new ContentNotFoundException(claim, "that part of its file has been reclaimed");
        }
        into.limit(into.position() + (int) Math.min(into.remaining(), reach - position));
        Readers.flush(usage, position + into.remaining());
        int read = file.read(into, position);
        boolean unwritten = usage != null && usage.claim().isWritable();
        if (read == 0 && (end != Long.MAX_VALUE || (position == claim.getOffset() && !unwritten))) {
            throw new ContentNotFoundException(claim, "its file is only " + file.size() + " bytes long");
        }
        if (!noted) {
            readers.reads().note(claim, position);
            noted = true;
        }
        return read;
    }
}
