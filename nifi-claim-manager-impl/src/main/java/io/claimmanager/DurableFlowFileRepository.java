package io.claimmanager;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.flowfile.QueueLoader;
import io.claimmanager.status.NodeStatus;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.FlowFileRepository;
import org.apache.nifi.controller.repository.FlowFileSwapManager;
import org.apache.nifi.controller.repository.QueueProvider;
import org.apache.nifi.controller.repository.RepositoryRecord;
import org.apache.nifi.controller.repository.ResourceClaimReference;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.util.NiFiProperties;
import org.jspecify.annotations.Nullable;

/** The value for {@code nifi.flowfile.repository.implementation}. It needs {@link DurableContentRepository}. */
public final class DurableFlowFileRepository implements FlowFileRepository {

    private final @Nullable Settings settings;
    private final @Nullable Environment environment;
    private final AtomicLong nextId = new AtomicLong();
    private volatile Set<ResourceClaim> orphaned = Set.of();
    private volatile @Nullable Node node;

    /** For NiFi's discovery of extensions only. */
    public DurableFlowFileRepository() {
        settings = null;
        environment = null;
    }

    public DurableFlowFileRepository(NiFiProperties properties) {
        this(properties, Environment.system());
    }

    /** Runs both repositories on another disk, clock or scheduler. */
    public DurableFlowFileRepository(NiFiProperties properties, Environment environment) {
        this.settings = Settings.forNode(properties);
        this.environment = environment;
    }

    @Override
    public void initialize(ResourceClaimManager claimManager) throws IOException {
        if (settings == null || environment == null) {
            throw new IllegalStateException("This repository was made without nifi.properties");
        }
        node = Nodes.open(settings, environment, claimManager);
    }

    /** Returns what the MBean shows. */
    public NodeStatus status() {
        return node().status;
    }

    /** Replaces the journal by a snapshot now, and returns the number of FlowFiles in it. */
    public int checkpoint() throws IOException {
        return node().checkpointer.checkpoint();
    }

    @Override
    public void updateRepository(Collection<RepositoryRecord> records) throws IOException {
        node().committer.commit(records);
    }

    @Override
    public long loadFlowFiles(QueueProvider queueProvider) throws IOException {
        QueueLoader.Loaded loaded = node().loader.load(queueProvider.getAllQueues());
        orphaned = loaded.orphaned();
        updateMaxFlowFileIdentifier(loaded.highestId() + 1);
        return loaded.highestId();
    }

    @Override
    public Set<String> findQueuesWithFlowFiles(FlowFileSwapManager swapManager) {
        return node().loader.queues();
    }

    @Override
    public void swapFlowFilesOut(@Nullable List<FlowFileRecord> flowFiles, FlowFileQueue queue, String location)
            throws IOException {
        node().swapper.swapOut(flowFiles == null ? List.of() : flowFiles, queue.getIdentifier(), location);
    }

    @Override
    public void swapFlowFilesIn(String location, List<FlowFileRecord> flowFiles, FlowFileQueue queue)
            throws IOException {
        node().swapper.swapIn(flowFiles, queue.getIdentifier(), location);
    }

    @Override
    public boolean isValidSwapLocationSuffix(@Nullable String suffix) {
        return suffix != null && node().references.recorded().hasSwapFile(suffix);
    }

    @Override
    public Map<ResourceClaim, Set<ResourceClaimReference>> findResourceClaimReferences(
            Set<ResourceClaim> claims, FlowFileSwapManager swapManager) {
        return node().references.find(claims);
    }

    @Override
    public Set<ResourceClaim> findOrphanedResourceClaims() {
        return orphaned;
    }

    @Override
    public long getNextFlowFileSequence() {
        return nextId.getAndIncrement();
    }

    @Override
    public long getMaxFlowFileIdentifier() {
        return nextId.get() - 1;
    }

    @Override
    public void updateMaxFlowFileIdentifier(long maxId) {
        nextId.accumulateAndGet(maxId, Math::max);
    }

    @Override
    public boolean isVolatile() {
        return false;
    }

    @Override
    public long getStorageCapacity() throws IOException {
        return node().disk.volume(node().settings.flowFileDirectory()).capacity();
    }

    @Override
    public long getUsableStorageSpace() throws IOException {
        return node().disk.volume(node().settings.flowFileDirectory()).usable();
    }

    @Override
    public @Nullable String getFileStoreName() {
        return LocalDisk.storeName(node().settings.flowFileDirectory());
    }

    /** Runs a last barrier and a checkpoint, and closes the content repository too. */
    @Override
    public void close() throws IOException {
        Node open = node;
        if (open != null) {
            Nodes.close(open);
        }
    }

    private Node node() {
        return Nodes.require(node);
    }
}
