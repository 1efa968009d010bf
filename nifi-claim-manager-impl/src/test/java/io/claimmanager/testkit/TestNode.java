package io.claimmanager.testkit;

import io.claimmanager.DurableContentRepository;
import io.claimmanager.DurableFlowFileRepository;
import io.claimmanager.Environment;
import io.claimmanager.config.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.ContentRepository;
import org.apache.nifi.controller.repository.FileSystemRepository;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.FlowFileRepository;
import org.apache.nifi.controller.repository.FlowFileSwapManager;
import org.apache.nifi.controller.repository.RepositoryContext;
import org.apache.nifi.controller.repository.StandardContentRepositoryContext;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.StandardProcessSession;
import org.apache.nifi.controller.repository.StandardRepositoryRecord;
import org.apache.nifi.controller.repository.SwapSummary;
import org.apache.nifi.controller.repository.WriteAheadFlowFileRepository;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.apache.nifi.controller.repository.metrics.NopPerformanceTracker;
import org.apache.nifi.events.EventReporter;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.reporting.Severity;
import org.apache.nifi.util.NiFiProperties;

/**
 * A NiFi node without processors: two repositories, stock or ours, under NiFi's own sessions, queues and swap manager.
 * It starts and stops in the order that NiFi's FlowController does. Queues go by name, and keep their identity across
 * restarts. A test plays the processors:
 *
 * <pre>{@code
 * ProcessSession session = node.session("a");
 * session.transfer(session.write(session.get(), (in, out) -> in.transferTo(out)), TestNode.to("b"));
 * session.commit();
 * }</pre>
 */
public final class TestNode implements AutoCloseable {

    private final ResourceClaimManager claims = new StandardResourceClaimManager();
    private final List<Bulletin> bulletins = new CopyOnWriteArrayList<>();
    private final NiFiProperties properties;
    private final Mortal process;
    private FlowFileRepository flowFiles;
    private ContentRepository content;
    private Flow flow;
    private boolean stopped;

    /** What the node told its operator. */
    public record Bulletin(Severity severity, String category, String message) {}

    private TestNode(Builder builder) {
        properties = builder.properties();
        process = new Mortal(builder.environment);
    }

    /** Prepares a node on our repositories, with NiFi's shipped settings and segments of 8 MB. */
    public static Builder ours(Path home) {
        return stock(home)
                .set(NiFiProperties.FLOWFILE_REPOSITORY_IMPLEMENTATION, Settings.FLOWFILE_REPOSITORY)
                .set(NiFiProperties.CONTENT_REPOSITORY_IMPLEMENTATION, Settings.CONTENT_REPOSITORY)
                .segmentSize("8 MB");
    }

    /** Prepares a node on NiFi's own repositories, with its shipped settings. */
    public static Builder stock(Path home) {
        return new Builder(home);
    }

    /** Returns the relationship that leads to these queues: it clones if there are several, and drops if none. */
    public static Relationship to(String... queues) {
        return Flow.relationship(queues);
    }

    /** Reads all of a FlowFile's bytes. */
    public static byte[] read(ProcessSession session, FlowFile flowFile) {
        try (InputStream in = session.read(flowFile)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public NiFiProperties properties() {
        return properties;
    }

    public FlowFileRepository flowFiles() {
        return flowFiles;
    }

    public ContentRepository content() {
        return content;
    }

    /** Returns the host's manager, the one that NiFi constructs itself. */
    public ResourceClaimManager claims() {
        return claims;
    }

    public FlowFileSwapManager swapManager() {
        return flow.swapManager();
    }

    public FlowFileQueue queue(String name) {
        return flow.queue(name);
    }

    public List<Bulletin> bulletins() {
        return List.copyOf(bulletins);
    }

    public Path flowFileDirectory() {
        return properties.getFlowFileRepositoryPath();
    }

    /** Returns the directory of the container called {@code default}. */
    public Path contentDirectory() {
        return properties.getContentRepositoryPaths().get("default");
    }

    /** Returns where the file that holds an address lies, unless it is archived. */
    public Path file(Address address) {
        return properties
                .getContentRepositoryPaths()
                .get(address.container())
                .resolve(address.section())
                .resolve(address.id());
    }

    /** Returns what a session needs, for a component that reads from these queues. */
    public RepositoryContext context(String... inputs) {
        return flow.context(List.of(inputs));
    }

    /** Opens a session of a component that reads from these queues. It can be used again after each commit. */
    public StandardProcessSession session(String... inputs) {
        return new StandardProcessSession(context(inputs), () -> false, new NopPerformanceTracker());
    }

    /** Brings FlowFiles in as a source does, in one commit. */
    public List<FlowFile> ingest(String queue, byte[]... contents) {
        ProcessSession session = session();
        List<FlowFile> made = new ArrayList<>();
        try {
            for (byte[] bytes : contents) {
                made.add(session.write(session.create(), out -> out.write(bytes)));
            }
        } catch (RuntimeException e) {
            session.rollback();
            throw e;
        }
        session.transfer(made, to(queue));
        session.commit();
        return made;
    }

    /** Reads and drops all that a queue holds, swapped out or not, and returns the contents. */
    public List<byte[]> drain(String queue) {
        List<byte[]> contents = new ArrayList<>();
        ProcessSession session = session(queue);
        for (List<FlowFile> batch = session.get(1000); !batch.isEmpty(); batch = session.get(1000)) {
            batch.forEach(flowFile -> contents.add(read(session, flowFile)));
            session.remove(batch);
            session.commit();
        }
        return contents;
    }

    /**
     * Moves the head of a queue to a swap file, which the queue swaps in when it has nothing else. Left to itself, a
     * queue swaps out only 10,000 FlowFiles at a time, whatever its threshold. Returns the FlowFiles moved.
     */
    public synchronized List<FlowFileRecord> swapOut(String name, int most) throws IOException {
        FlowFileQueue queue = queue(name);
        List<FlowFileRecord> head = queue.poll(most, new HashSet<>());
        try {
            swapManager().swapOut(head, queue, null);
        } catch (IOException e) {
            queue.putAll(head);
            throw e;
        } finally {
            queue.acknowledge(head);
        }
        queue.recoverSwappedFlowFiles();
        return head;
    }

    /** Replays content into a queue as NiFi does for a provenance event. Returns nothing if that is refused. */
    public Optional<FlowFile> replay(Address address, String queue) throws IOException {
        return replay(address, queue, Map.of());
    }

    /** Replays content, as a FlowFile with these attributes. */
    public Optional<FlowFile> replay(Address address, String name, Map<String, String> attributes) throws IOException {
        FlowFileQueue queue = queue(name);
        ResourceClaim known = claims.getResourceClaim(address.container(), address.section(), address.id());
        ResourceClaim file = known == null ? unwritable(address) : known;
        claims.incrementClaimantCount(file);
        StandardContentClaim claim = new StandardContentClaim(file, address.offset());
        claim.setLength(address.size());
        if (!content.isAccessible(claim)) {
            claims.decrementClaimantCount(file);
            return Optional.empty();
        }
        FlowFileRecord replayed = new StandardFlowFileRecord.Builder()
                .id(flowFiles.getNextFlowFileSequence())
                .addAttributes(attributes)
                .addAttribute("uuid", UUID.randomUUID().toString())
                .contentClaim(claim)
                .size(address.size())
                .build();
        StandardRepositoryRecord record = new StandardRepositoryRecord(queue);
        record.setWorking(replayed, false);
        record.setDestination(queue);
        flowFiles.updateRepository(List.of(record));
        queue.put(replayed);
        return Optional.of(replayed);
    }

    /** Says whether NiFi's provenance view would offer the content. */
    public boolean isAvailable(Address address) throws IOException {
        return content.isAccessible(new StandardContentClaim(unwritable(address), address.offset()));
    }

    /** Downloads content as NiFi does for a provenance event: with no count and no length, and without asking first. */
    public byte[] download(Address address) throws IOException {
        try (InputStream in = content.read(new StandardContentClaim(unwritable(address), address.offset()))) {
            return in.readNBytes(Math.toIntExact(address.size()));
        }
    }

    public void checkpoint() throws IOException {
        if (flowFiles instanceof DurableFlowFileRepository ours) {
            ours.checkpoint();
        } else {
            ((WriteAheadFlowFileRepository) flowFiles).checkpoint();
        }
    }

    /** Stops cleanly, unless the node has stopped already. */
    @Override
    public void close() throws IOException {
        if (stopped) {
            return;
        }
        stopped = true;
        try {
            if (flowFiles != null) {
                flowFiles.close();
            }
        } finally {
            if (content != null) {
                content.shutdown();
            }
        }
    }

    /**
     * Abandons the node as {@code kill -9} would. Ours loses its disk first, so that nothing it does while letting go
     * of the JVM has any effect. Stock is only closed, which takes no checkpoint and syncs nothing.
     */
    public void kill() throws IOException {
        process.kill();
        try {
            close();
        } catch (IOException | UncheckedIOException expected) {
            // it has no disk to stop cleanly on
        }
    }

    private void start(List<String> queueNames) throws IOException {
        EventReporter reporter =
                (severity, category, message) -> bulletins.add(new Bulletin(severity, category, message));
        flowFiles = Settings.FLOWFILE_REPOSITORY.equals(
                        properties.getProperty(NiFiProperties.FLOWFILE_REPOSITORY_IMPLEMENTATION))
                ? new DurableFlowFileRepository(properties, process.environment())
                : new WriteAheadFlowFileRepository(properties);
        flowFiles.initialize(claims);
        content = Settings.CONTENT_REPOSITORY.equals(
                        properties.getProperty(NiFiProperties.CONTENT_REPOSITORY_IMPLEMENTATION))
                ? new DurableContentRepository(properties)
                : new FileSystemRepository(properties);
        content.initialize(new StandardContentRepositoryContext(claims, reporter));
        flow = new Flow(this, queueNames, reporter);
        flowFiles.loadFlowFiles(flow::queues);
        long highestSwappedId = -1;
        for (FlowFileQueue queue : flow.queues()) {
            SwapSummary swapped = queue.recoverSwappedFlowFiles();
            if (swapped != null) {
                highestSwappedId = Math.max(
                        highestSwappedId,
                        Optional.ofNullable(swapped.getMaxFlowFileId()).orElse(-1L));
                swapped.getResourceClaims().forEach(claims::incrementClaimantCount);
            }
        }
        flowFiles.updateMaxFlowFileIdentifier(highestSwappedId + 1);
        content.cleanup();
    }

    private ResourceClaim unwritable(Address address) {
        return claims.newResourceClaim(address.container(), address.section(), address.id(), false, false);
    }

    /** A node's settings. It can start the same node again and again. */
    public static final class Builder {
        private final Map<String, String> settings = new HashMap<>();
        private Environment environment = Environment.system();
        private List<String> queues = List.of("a", "b", "c");

        private Builder(Path home) {
            set(NiFiProperties.FLOWFILE_REPOSITORY_IMPLEMENTATION, WriteAheadFlowFileRepository.class.getName());
            set(
                    NiFiProperties.FLOWFILE_REPOSITORY_DIRECTORY,
                    home.resolve("flowfile_repository").toString());
            set(NiFiProperties.FLOWFILE_REPOSITORY_CHECKPOINT_INTERVAL, "20 secs");
            set(NiFiProperties.FLOWFILE_REPOSITORY_ALWAYS_SYNC, "false");
            set(NiFiProperties.CONTENT_REPOSITORY_IMPLEMENTATION, FileSystemRepository.class.getName());
            set(NiFiProperties.CONTENT_ARCHIVE_MAX_RETENTION_PERIOD, "3 hours");
            set(NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE, "90%");
            set("nifi.content.repository.always.sync", "false");
            container("default", home.resolve("content_repository"));
            archive(true).segmentSize("50 KB").swapThreshold(20_000);
        }

        /** Sets a line of nifi.properties, or removes it if the value is null. */
        public Builder set(String key, String value) {
            settings.compute(key, (name, old) -> value);
            return this;
        }

        public Builder container(String name, Path directory) {
            return set(NiFiProperties.REPOSITORY_CONTENT_PREFIX + name, directory.toString());
        }

        public Builder archive(boolean enabled) {
            return set(NiFiProperties.CONTENT_ARCHIVE_ENABLED, Boolean.toString(enabled));
        }

        public Builder segmentSize(String size) {
            return set(NiFiProperties.MAX_APPENDABLE_CLAIM_SIZE, size);
        }

        public Builder durability(String mode) {
            return set(Settings.DURABILITY, mode);
        }

        /** Sets the free-space reserve. A small one spares a test the large file that the journal keeps for it. */
        public Builder reserve(String size) {
            return set(Settings.RESERVE, size);
        }

        /** Sets how many FlowFiles a queue keeps active. See also {@link TestNode#swapOut}. */
        public Builder swapThreshold(int flowFiles) {
            return set(NiFiProperties.QUEUE_SWAP_THRESHOLD, Integer.toString(flowFiles));
        }

        /** Names the flow's queues, which are a, b and c unless this is called. */
        public Builder queues(String... names) {
            queues = List.of(names);
            return this;
        }

        /** Gives our repositories a disk, clock and scheduler in place of the machine's. Stock ignores them. */
        public Builder environment(Environment replacement) {
            environment = replacement;
            return this;
        }

        public NiFiProperties properties() {
            return new NiFiProperties(Map.copyOf(settings));
        }

        /** Starts the node. If that fails, the node is killed, as NiFi's process would end. */
        public TestNode start() throws IOException {
            TestNode node = new TestNode(this);
            try {
                node.start(queues);
                return node;
            } catch (IOException | RuntimeException e) {
                node.kill();
                throw e;
            }
        }
    }
}
