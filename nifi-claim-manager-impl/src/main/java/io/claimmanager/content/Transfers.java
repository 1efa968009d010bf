package io.claimmanager.content;

import io.claimmanager.config.Durability;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.jspecify.annotations.Nullable;

/** Copies content in, out and within the repository. */
public record Transfers(Writers writers, Readers readers, Durability durability) {

    private static final int FIRST_BUFFER = 4 * 1024;
    private static final int LARGEST_BUFFER = 256 * 1024;

    public long importFrom(InputStream source, ContentClaim claim) throws IOException {
        readers.reads().noteImport();
        return copyInto(source, claim);
    }

    public long importFrom(Path source, ContentClaim claim) throws IOException {
        try (InputStream in = Files.newInputStream(source)) {
            return importFrom(in, claim);
        }
    }

    public void copy(ContentClaim original, ContentClaim copy) throws IOException {
        try (InputStream in = readers.read(original)) {
            copyInto(in, copy);
        }
    }

    /** Copies at most {@code length} bytes from an offset in the content, and returns how many there were. */
    public long exportTo(@Nullable ContentClaim claim, OutputStream out, long offset, long length) throws IOException {
        try (InputStream in = open(claim, offset)) {
            return copy(in, out, length);
        }
    }

    /**
     * Copies to a file. Unless durability is periodic the file is synced, because the commit that drops the FlowFile
     * will be on disk within a second.
     *
     * @param length how many bytes there must be, or {@link Long#MAX_VALUE} for all
     */
    public long exportTo(@Nullable ContentClaim claim, Path destination, boolean append, long offset, long length)
            throws IOException {
        try (InputStream in = open(claim, offset)) {
            // Unlike NiFi's, an empty export replaces a file too: a step that is redone finds its first attempt.
            if (claim == null && append) {
                return 0;
            }
            try (FileOutputStream out = new FileOutputStream(destination.toFile(), append)) {
                long copied = copy(in, out, length);
                if (claim != null && copied < length && length != Long.MAX_VALUE) {
                    throw new EOFException("Asked to export " + length + " bytes, but there were only " + copied);
                }
                if (durability != Durability.PERIODIC && Files.isRegularFile(destination)) {
                    out.getFD().sync();
                }
                return copied;
            }
        }
    }

    private InputStream open(@Nullable ContentClaim claim, long offset) throws IOException {
        long size = readers.size(claim);
        if (offset < 0 || offset > size) {
            throw new IllegalArgumentException("The offset " + offset + " is outside content of " + size + " bytes");
        }
        InputStream in = readers.read(claim);
        try {
            in.skipNBytes(offset);
            return in;
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    private long copyInto(InputStream source, ContentClaim claim) throws IOException {
        try (OutputStream out = writers.write(claim)) {
            return copy(source, out, Long.MAX_VALUE);
        }
    }

    /** The buffer grows with the content, so that small FlowFiles allocate little and large ones make few calls. */
    private static long copy(InputStream in, OutputStream out, long most) throws IOException {
        byte[] buffer = new byte[FIRST_BUFFER];
        long copied = 0;
        while (copied < most) {
            int read = in.read(buffer, 0, (int) Math.min(buffer.length, most - copied));
            if (read < 0) {
                break;
            }
            out.write(buffer, 0, read);
            copied += read;
            if (read == buffer.length && read < LARGEST_BUFFER) {
                buffer = new byte[8 * read];
            }
        }
        return copied;
    }
}
