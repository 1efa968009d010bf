package io.claimmanager.benchmarks.driver;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;

/**
 * Content that costs nothing to make and one comparison to check: a stretch of an endless loop of random bytes. The
 * loop's length is prime, so bytes from a wrong block or a neighbour do not match.
 */
public record Payload(long start, long size) {

    /** NiFi's StreamUtils copies in pieces of this size. */
    public static final int COPY_BUFFER = 8192;

    private static final int PERIOD = 262_139;
    private static final int LARGEST_WRITE = 64 << 10;
    private static final byte[] LOOP = loop();

    /** Returns what a FlowFile holds after it has been rewritten some number of times. */
    public static Payload of(long flowFileId, int rewrites, long size) {
        return new Payload(flowFileId * 7919 + rewrites * 104_729L, size);
    }

    public Payload slice(long offset, long length) {
        return new Payload(start + offset, length);
    }

    /** Writes as a source does, in pieces of up to 64 KB. */
    public void writeTo(OutputStream out) throws IOException {
        for (long done = 0; done < size; done += LARGEST_WRITE) {
            out.write(LOOP, index(done), (int) Math.min(LARGEST_WRITE, size - done));
        }
    }

    /** Reads this payload's length from a stream, and throws unless the bytes are its own. */
    public void check(InputStream in, byte[] buffer) throws IOException {
        rewrite(in, buffer, this, OutputStream.nullOutputStream());
    }

    public void check(InputStream in) throws IOException {
        check(in, new byte[COPY_BUFFER]);
    }

    /** Checks a stream, and after each read writes as many bytes of another payload. */
    public void rewrite(InputStream in, byte[] buffer, Payload next, OutputStream out) throws IOException {
        for (long done = 0; done < size; ) {
            int read = in.read(buffer, 0, (int) Math.min(buffer.length, size - done));
            if (read < 0) {
                throw new IOException("The content ended after " + done + " of " + size + " bytes");
            }
            int from = index(done);
            if (!Arrays.equals(buffer, 0, read, LOOP, from, from + read)) {
                throw new IOException("The content differs from what was written, after byte " + done);
            }
            out.write(LOOP, next.index(done), read);
            done += read;
        }
    }

    private int index(long offset) {
        return (int) ((start + offset) % PERIOD);
    }

    /** The start is repeated at the end, so that no piece has to wrap. */
    private static byte[] loop() {
        byte[] bytes = new byte[PERIOD + LARGEST_WRITE];
        new Random(1).nextBytes(bytes);
        System.arraycopy(bytes, 0, bytes, PERIOD, LARGEST_WRITE);
        return bytes;
    }
}
