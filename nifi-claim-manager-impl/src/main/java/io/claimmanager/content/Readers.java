package io.claimmanager.content;

import io.claimmanager.disk.DiskFile;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.sync.RecentReads;
import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Usage;
import io.claimmanager.usage.Usages;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.jspecify.annotations.Nullable;

/** Opens content for reading, wherever its file is. */
public record Readers(Containers containers, Usages usages, ReadHandles handles, RecentReads reads) {

    /** An open file, and the ranges of it that stay whole for as long as the handle is renewed; null means all. */
    record Lease(
            ReadHandles.Handle handle,
            DiskFile file,
            @Nullable Usage usage,
            @Nullable Ranges kept) {}

    /** Makes a segment's buffered bytes up to an offset readable. */
    public static void flush(@Nullable Usage usage, long end) throws IOException {
        if (usage != null && usage.tail() instanceof Segment segment) {
            segment.flushForReading(end);
        }
    }

    public InputStream read(@Nullable ContentClaim claim) throws IOException {
        if (claim == null
                || (claim.getLength() == 0 && !claim.getResourceClaim().isWritable())) {
            return InputStream.nullInputStream();
        }
        return new ContentInput(claim, this);
    }

    /** Takes a lease on a claim's file. */
    Lease open(ContentClaim claim) throws IOException {
        ResourceClaim segment = claim.getResourceClaim();
        Container container = containers.find(segment.getContainer());
        if (container == null) {
            throw new ContentNotFoundException(claim, "there is no container of that name");
        }
        // A usage goes only after its file, and is narrowed only before the trimmer looks for readers.
        Usage before = usages.find(segment);
        ReadHandles.Handle handle = handles.acquire(segment);
        try {
            Usage usage = before == null ? usages.find(segment) : before;
            DiskFile file = handle.file(container);
            if (file == null) {
                throw new ContentNotFoundException(claim);
            }
            if (claim.getLength() < 0) {
                requireStart(claim, usage, file);
            }
            return new Lease(handle, file, usage, usage == null ? null : usage.kept());
        } catch (IOException | RuntimeException e) {
            handle.release();
            throw e;
        }
    }

    /** Reads a whole file. A missing one is an {@link EOFException}, which NiFi relates to the right FlowFile. */
    public InputStream read(@Nullable ResourceClaim segment) throws IOException {
        try {
            return size(segment) == 0 ? InputStream.nullInputStream() : read(new StandardContentClaim(segment, 0));
        } catch (ContentNotFoundException e) {
            throw (EOFException) new EOFException(e.getMessage()).initCause(e);
        }
    }

    public long size(@Nullable ContentClaim claim) throws IOException {
        if (claim == null || claim.getLength() >= 0) {
            return claim == null ? 0 : claim.getLength();
        }
        long size = fileSize(claim.getResourceClaim());
        if (size < claim.getOffset()) {
            throw new ContentNotFoundException(claim);
        }
        return size - claim.getOffset();
    }

    public long size(@Nullable ResourceClaim segment) throws IOException {
        long size = segment == null ? 0 : fileSize(segment);
        if (size < 0) {
            throw new EOFException("There is no file for " + segment);
        }
        return size;
    }

    /** Returns -1 if there is no such file. */
    private long fileSize(ResourceClaim segment) throws IOException {
        Container container = containers.find(segment.getContainer());
        flush(usages.find(segment), Long.MAX_VALUE);
        ReadHandles.Handle handle = handles.acquire(segment);
        try {
            DiskFile file = container == null ? null : handle.file(container);
            return file == null ? -1 : file.size();
        } finally {
            handle.release();
        }
    }

    /** A download has no length, so it is refused here, before NiFi has answered that all is well. */
    private static void requireStart(ContentClaim claim, @Nullable Usage usage, DiskFile file) throws IOException {
        flush(usage, claim.getOffset());
        Ranges kept = usage == null ? null : usage.kept();
        if (claim.getOffset() > file.size() || (kept != null && kept.reach(claim.getOffset()) == claim.getOffset())) {
            throw new ContentNotFoundException(claim, "that part of its file is gone");
        }
    }
}
