package io.claimmanager.content;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.apache.nifi.controller.repository.io.ContentClaimOutputStream;

/** Makes content claims and their streams. A writer owns its segment from {@link #create} until its stream closes. */
public final class Writers {

    private record Unopened(StandardContentClaim claim, Segment segment) {}

    private final SegmentPool pool;
    private final ResourceClaimManager manager;
    private final Map<ResourceClaim, Unopened> unopened = new ConcurrentHashMap<>();

    public Writers(SegmentPool pool, ResourceClaimManager manager) {
        this.pool = pool;
        this.manager = manager;
    }

    /** Returns a claim with one claimant and no length yet. */
    public ContentClaim create() throws IOException {
        Segment segment = pool.take();
        StandardContentClaim claim = claimEndOf(segment);
        unopened.put(claim.getResourceClaim(), new Unopened(claim, segment));
        return claim;
    }

    public OutputStream write(ContentClaim claim) {
        Unopened created = unopened.get(Objects.requireNonNull(claim, "claim").getResourceClaim());
        if (created == null || !take(created, claim)) {
            throw new IllegalArgumentException(
                    "Cannot write to " + claim + ": it has been written already, or is not from this repository");
        }
        return new Output(created.segment, created.claim);
    }

    /** Takes back the segment of a claim that was made and will never be written. */
    public void abandon(ContentClaim claim) {
        Unopened created = unopened.get(claim.getResourceClaim());
        if (created != null && take(created, claim)) {
            pool.giveBack(created.segment);
        }
    }

    @SuppressWarnings("ReferenceEquality") // an earlier, empty claim can be equal to this one
    private boolean take(Unopened created, ContentClaim claim) {
        return created.claim == claim && unopened.remove(claim.getResourceClaim(), created);
    }

    private StandardContentClaim claimEndOf(Segment segment) {
        ResourceClaim resource = segment.usage().claim();
        manager.incrementClaimantCount(resource, true);
        return new StandardContentClaim(resource, segment.length());
    }

    /** NiFi packs further claims into a stream of this class, and can hand one to another thread. */
    private final class Output extends ContentClaimOutputStream {
        private final Segment segment;

        @GuardedBy("this")
        private StandardContentClaim claim;

        @GuardedBy("this")
        private boolean closed;

        Output(Segment segment, StandardContentClaim claim) {
            this.segment = segment;
            this.claim = claim;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            requireOpen();
            segment.append(bytes, offset, length);
            updateLength();
        }

        /** Does nothing more, because whoever needs the buffered bytes flushes the segment. */
        @Override
        public synchronized void flush() throws IOException {
            requireOpen();
        }

        @Override
        public synchronized ContentClaim newContentClaim() throws IOException {
            requireOpen();
            if (!segment.hasRoom()) {
                segment.flush();
                return create();
            }
            updateLength();
            claim = claimEndOf(segment);
            return claim;
        }

        @Override
        public synchronized void close() throws IOException {
            if (closed) {
                return;
            }
            closed = true;
            try {
                updateLength();
                segment.flush();
            } finally {
                pool.giveBack(segment);
            }
        }

        /** NiFi's write cache sets the length too, and is ahead by what it has buffered. */
        @GuardedBy("this")
        private void updateLength() {
            claim.setLength(Math.max(claim.getLength(), segment.length() - claim.getOffset()));
        }

        @GuardedBy("this")
        private void requireOpen() throws IOException {
            if (closed) {
                throw new IOException("Stream is closed");
            }
        }
    }
}
