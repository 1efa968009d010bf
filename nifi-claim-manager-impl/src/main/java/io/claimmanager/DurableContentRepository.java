package io.claimmanager;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.LocalDisk;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Set;
import org.apache.nifi.controller.repository.ContentRepository;
import org.apache.nifi.controller.repository.ContentRepositoryContext;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.events.EventReporter;
import org.apache.nifi.util.NiFiProperties;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The value for {@code nifi.content.repository.implementation}. It needs {@link DurableFlowFileRepository}. */
public final class DurableContentRepository implements ContentRepository {

    private volatile @Nullable Node node;

    /** For NiFi's discovery of extensions only. */
    public DurableContentRepository() {}

    /** Checks the settings. The FlowFile repository's copy of them is the one used. */
    public DurableContentRepository(NiFiProperties properties) {
        Settings.forNode(properties);
    }

    @Override
    public void initialize(ContentRepositoryContext context) {
        Node found = Nodes.find(context.getResourceClaimManager());
        EventReporter reporter = context.getEventReporter();
        // NiFi's UI shows neither the category nor the source of a controller's bulletin.
        found.alerts.deliverTo(
                (severity, category, text) -> reporter.reportEvent(severity, category, category + ": " + text));
        node = found;
    }

    /** NiFi calls this once it has counted every recovered FlowFile, and nothing is destroyed before. */
    @Override
    public void cleanup() {
        node().reclaiming.start();
    }

    /** Closes the FlowFile repository too, if NiFi has not. */
    @Override
    public void shutdown() {
        Node open = node;
        try {
            if (open != null) {
                Nodes.close(open);
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(getClass()).error("The last checkpoint failed; the next start will recover", e);
        }
    }

    @Override
    public void purge() {
        node().manager.purge();
    }

    /** NiFi releases after 2.11 ask for this instead of reading the property. */
    public long getMaxAppendableClaimBytes() {
        return node().settings.segmentSize();
    }

    @Override
    public ContentClaim create(boolean lossTolerant) throws IOException {
        return node().counts.create();
    }

    @Override
    public OutputStream write(ContentClaim claim) {
        return node().writers.write(claim);
    }

    @Override
    public InputStream read(@Nullable ContentClaim claim) throws IOException {
        return node().readers.read(claim);
    }

    @Override
    public InputStream read(@Nullable ResourceClaim claim) throws IOException {
        return node().readers.read(claim);
    }

    /** A stream over a whole file is not told which range is wanted, and reads ahead into holes. */
    @Override
    public boolean isResourceClaimStreamSupported() {
        return false;
    }

    @Override
    public long size(@Nullable ContentClaim claim) throws IOException {
        return node().readers.size(claim);
    }

    @Override
    public long size(@Nullable ResourceClaim claim) throws IOException {
        return node().readers.size(claim);
    }

    @Override
    public boolean isAccessible(@Nullable ContentClaim claim) throws IOException {
        return node().reclaiming.isAccessible(claim);
    }

    @Override
    public int incrementClaimaintCount(@Nullable ContentClaim claim) {
        return node().counts.increment(claim);
    }

    @Override
    public int getClaimantCount(@Nullable ContentClaim claim) {
        return node().counts.get(claim);
    }

    @Override
    public int decrementClaimantCount(@Nullable ContentClaim claim) {
        return node().counts.decrement(claim);
    }

    @Override
    public boolean remove(@Nullable ContentClaim claim) {
        return node().counts.remove(claim);
    }

    @Override
    public @Nullable ContentClaim clone(@Nullable ContentClaim original, boolean lossTolerant) throws IOException {
        if (original == null) {
            return null;
        }
        ContentClaim copy = create(lossTolerant);
        try {
            node().transfers.copy(original, copy);
            return copy;
        } catch (IOException | RuntimeException e) {
            decrementClaimantCount(copy);
            remove(copy);
            throw e;
        }
    }

    @Override
    public long importFrom(Path content, ContentClaim claim) throws IOException {
        return node().transfers.importFrom(content, claim);
    }

    @Override
    public long importFrom(InputStream content, ContentClaim claim) throws IOException {
        return node().transfers.importFrom(content, claim);
    }

    @Override
    public long exportTo(@Nullable ContentClaim claim, Path destination, boolean append) throws IOException {
        return exportTo(claim, destination, append, 0, Long.MAX_VALUE);
    }

    @Override
    public long exportTo(@Nullable ContentClaim claim, Path destination, boolean append, long offset, long length)
            throws IOException {
        return node().transfers.exportTo(claim, destination, append, offset, length);
    }

    @Override
    public long exportTo(@Nullable ContentClaim claim, OutputStream destination) throws IOException {
        return exportTo(claim, destination, 0, Long.MAX_VALUE);
    }

    @Override
    public long exportTo(@Nullable ContentClaim claim, OutputStream destination, long offset, long length)
            throws IOException {
        return node().transfers.exportTo(claim, destination, offset, length);
    }

    @Override
    public Set<String> getContainerNames() {
        return node().containers.names();
    }

    @Override
    public long getContainerCapacity(String container) throws IOException {
        return node().disk.volume(root(container)).capacity();
    }

    @Override
    public long getContainerUsableSpace(String container) throws IOException {
        return node().disk.volume(root(container)).usable();
    }

    @Override
    public @Nullable String getContainerFileStoreName(String container) {
        return LocalDisk.storeName(root(container));
    }

    @Override
    public boolean isActiveResourceClaimsSupported() {
        return true;
    }

    @Override
    public Set<ResourceClaim> getActiveResourceClaims(String container) {
        return node().counts.active(container);
    }

    private Path root(String container) {
        return node().containers.get(container).root();
    }

    private Node node() {
        return Nodes.require(node);
    }
}
