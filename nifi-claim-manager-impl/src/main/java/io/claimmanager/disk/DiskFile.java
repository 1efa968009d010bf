package io.claimmanager.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file. It has no position, so threads can share it. */
public interface DiskFile extends Closeable {

    /** Reads until the buffer is full or the file ends, and returns the bytes read, which is 0 at the end. */
    int read(ByteBuffer into, long position) throws IOException;

    /** Writes all that remains in the buffer. After an exception, any part of it may have been written. */
    void write(ByteBuffer from, long position) throws IOException;

    long size() throws IOException;

    void truncate(long size) throws IOException;

    /** Makes the file's bytes and length durable, but not its name. */
    void sync() throws IOException;

    /** Says whether all the bytes that exist in a range are zero. */
    default boolean isZero(long from, long to) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(64 * 1024);
        ByteBuffer bytes = ByteBuffer.allocate(zeros.capacity());
        for (long at = from; at < to; at += bytes.limit()) {
            int read = read(bytes.clear().limit((int) Math.min(bytes.capacity(), to - at)), at);
            if (read == 0 || !bytes.flip().equals(zeros.slice(0, read))) {
                return read == 0;
            }
        }
        return true;
    }

    /** Copies a range, or as much of it as exists, and returns the bytes copied. */
    default long copyTo(DiskFile target, long from, long length, long targetPosition) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(Math.clamp(length, 1, 128 * 1024));
        long copied = 0;
        while (copied < length) {
            buffer.clear().limit((int) Math.min(buffer.capacity(), length - copied));
            int read = read(buffer, from + copied);
            if (read == 0) {
                break;
            }
            target.write(buffer.flip(), targetPosition + copied);
            copied += read;
        }
        return copied;
    }
}
