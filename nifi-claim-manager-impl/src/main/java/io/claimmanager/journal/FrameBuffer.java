package io.claimmanager.journal;

import java.io.OutputStream;
import java.nio.ByteBuffer;

/** A byte buffer that grows. Not thread-safe. */
final class FrameBuffer extends OutputStream {

    private ByteBuffer bytes = ByteBuffer.allocate(1024);

    /** Returns the buffer, with room for that many more bytes. It is valid until the next call. */
    ByteBuffer room(int more) {
        if (bytes.remaining() < more) {
            int capacity = Math.max(Math.addExact(bytes.position(), more), 2 * bytes.capacity());
            bytes = ByteBuffer.allocate(capacity).put(bytes.flip());
        }
        return bytes;
    }

    int size() {
        return bytes.position();
    }

    int capacity() {
        return bytes.capacity();
    }

    void truncate(int size) {
        bytes.position(size);
    }

    /** Returns a view of what has been written, from an offset on. */
    ByteBuffer from(int offset) {
        return bytes.slice(offset, bytes.position() - offset);
    }

    @Override
    public void write(int value) {
        room(1).put((byte) value);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        room(length).put(source, offset, length);
    }
}
