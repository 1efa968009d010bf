package io.claimmanager.benchmarks.driver;

import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.FlowFileRepository;
import org.apache.nifi.controller.repository.RepositoryRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ContentClaimWriteCache;
import org.apache.nifi.controller.repository.metrics.NopPerformanceTracker;

/**
 * One thread's way into a node's repositories. It makes the calls of NiFi's session, in the same order and through
 * NiFi's own write cache, without the session's provenance, statistics and queueing. Each method is one commit.
 */
public final class Driver {

    /** The queue that new FlowFiles are recorded in. */
    public static final String INGESTED = "a";

    private static final String REWRITTEN = "b";
    private static final int BULK = 1000;

    private final FlowFileRepository flowFiles;
    private final ContentClaimWriteCache writes;
    private final ContentReader reads;
    private final FlowFileQueue ingested;
    private final FlowFileQueue rewritten;
    private final byte[] buffer = new byte[Payload.COPY_BUFFER];

    public Driver(TestNode node) {
        flowFiles = node.flowFiles();
        writes = node.context().createContentClaimWriteCache(new NopPerformanceTracker());
        reads = new ContentReader(node.content());
        ingested = node.queue(INGESTED);
        rewritten = node.queue(REWRITTEN);
    }

    /** Takes new FlowFiles through their whole life, in three commits: ingest, rewrite, and read and drop. */
    public void cycle(int count, long size) throws IOException {
        drop(rewrite(ingest(count, size)), 1);
    }

    public List<FlowFileRecord> ingest(int count, long size) throws IOException {
        List<RepositoryRecord> records = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            long id = flowFiles.getNextFlowFileSequence();
            StandardRepositoryRecord record = new StandardRepositoryRecord((FlowFileQueue) null);
            ContentClaim claim = writes.getContentClaim();
            try (OutputStream out = writes.write(claim)) {
                Payload.of(id, 0, size).writeTo(out);
            }
            StandardFlowFileRecord.Builder flowFile =
                    new StandardFlowFileRecord.Builder().id(id).addAttributes(attributes());
            record.setWorking(withContent(flowFile, claim, size), true);
            record.setDestination(ingested);
            records.add(record);
        }
        return commit(records);
    }

    /** Ingests FlowFiles in commits of a thousand, and queues them, so that NiFi swaps out what is too much. */
    public void fill(int count, long size) throws IOException {
        for (int left = count; left > 0; left -= BULK) {
            ingested.putAll(ingest(Math.min(BULK, left), size));
        }
    }

    /** Checks and drops all that {@link #fill} queued, and throws unless that was so many FlowFiles. */
    public void drain(int expected) throws IOException {
        int found = 0;
        for (List<FlowFileRecord> batch = poll(); !batch.isEmpty(); batch = poll()) {
            drop(batch, 0);
            ingested.acknowledge(batch);
            found += batch.size();
        }
        if (found != expected) {
            throw new IOException(expected + " FlowFiles were queued, and " + found + " came back");
        }
    }

    /** Reads and checks ingested FlowFiles while writing new content for them. */
    public List<FlowFileRecord> rewrite(List<FlowFileRecord> batch) throws IOException {
        List<RepositoryRecord> records = new ArrayList<>(batch.size());
        for (FlowFileRecord flowFile : batch) {
            StandardRepositoryRecord record = new StandardRepositoryRecord(ingested, flowFile);
            long size = flowFile.getSize();
            ContentClaim claim = writes.getContentClaim();
            try (InputStream in = reads.read(flowFile);
                    OutputStream out = writes.write(claim)) {
                Payload.of(flowFile.getId(), 0, size).rewrite(in, buffer, Payload.of(flowFile.getId(), 1, size), out);
            }
            record.setWorking(
                    withContent(new StandardFlowFileRecord.Builder().fromFlowFile(flowFile), claim, size), true);
            record.setDestination(rewritten);
            records.add(record);
        }
        return commit(records);
    }

    /** Reads, checks and drops FlowFiles that have been rewritten once or not at all. */
    public void drop(List<FlowFileRecord> batch, int rewrites) throws IOException {
        List<RepositoryRecord> records = new ArrayList<>(batch.size());
        for (FlowFileRecord flowFile : batch) {
            StandardRepositoryRecord record =
                    new StandardRepositoryRecord(rewrites == 0 ? ingested : rewritten, flowFile);
            try (InputStream in = reads.read(flowFile)) {
                Payload.of(flowFile.getId(), rewrites, flowFile.getSize()).check(in, buffer);
            }
            record.markForDelete();
            records.add(record);
        }
        commit(records);
    }

    private List<FlowFileRecord> poll() {
        return ingested.poll(BULK, new HashSet<>());
    }

    private List<FlowFileRecord> commit(List<RepositoryRecord> records) throws IOException {
        reads.close();
        writes.flush();
        writes.reset();
        flowFiles.updateRepository(records);
        List<FlowFileRecord> committed = new ArrayList<>(records.size());
        records.forEach(record -> committed.add(record.getCurrent()));
        return committed;
    }

    private static FlowFileRecord withContent(StandardFlowFileRecord.Builder flowFile, ContentClaim claim, long size) {
        return flowFile.contentClaim(claim)
                .contentClaimOffset(claim.getLength() - size)
                .size(size)
                .build();
    }

    /** NiFi's three, and two that a source would add. The UUID spares the lock in the secure generator. */
    private static Map<String, String> attributes() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String uuid = new UUID(random.nextLong(), random.nextLong()).toString();
        return Map.of(
                "uuid", uuid, "filename", uuid, "path", "./", "mime.type", "application/json", "topic", "site-events");
    }
}
