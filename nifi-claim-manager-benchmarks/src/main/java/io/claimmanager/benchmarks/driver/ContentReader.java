package io.claimmanager.benchmarks.driver;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.apache.nifi.controller.repository.ContentRepository;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.io.DisableOnCloseInputStream;
import org.apache.nifi.stream.io.ByteCountingInputStream;
import org.apache.nifi.stream.io.StreamUtils;
import org.jspecify.annotations.Nullable;

/**
 * Opens content with the calls that a session makes. If the repository offers streams over whole files, one stays
 * open until the commit, and serves every FlowFile that lies further on in that file.
 */
final class ContentReader implements Closeable {

    private record OpenFile(ResourceClaim claim, ByteCountingInputStream stream) {}

    private final ContentRepository content;
    private @Nullable OpenFile open;

    ContentReader(ContentRepository content) {
        this.content = content;
    }

    /** Returns a stream at the FlowFile's first byte. It may go on past the last. */
    InputStream read(FlowFileRecord flowFile) throws IOException {
        ContentClaim claim = flowFile.getContentClaim();
        if (!content.isResourceClaimStreamSupported()) {
            InputStream in = content.read(claim);
            StreamUtils.skip(in, flowFile.getContentClaimOffset());
            return in;
        }
        long start = claim.getOffset() + flowFile.getContentClaimOffset();
        ResourceClaim file = claim.getResourceClaim();
        if (open == null || !open.claim().equals(file) || open.stream().getBytesConsumed() > start) {
            close();
            InputStream in = content.read(file);
            StreamUtils.skip(in, start);
            open = new OpenFile(file, new ByteCountingInputStream(new BufferedInputStream(in), start));
        }
        StreamUtils.skip(open.stream(), start - open.stream().getBytesConsumed());
        return new DisableOnCloseInputStream(open.stream());
    }

    @Override
    public void close() throws IOException {
        if (open != null) {
            open.stream().close();
            open = null;
        }
    }
}
