package io.claimmanager.flowfile;

import io.claimmanager.journal.Records;
import io.claimmanager.status.Alerts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands recovered FlowFiles to their queues. Those whose connection is gone, the orphans, are kept or dropped. */
public record QueueLoader(Swapper swapper, boolean retainOrphans, Alerts alerts) {

    private static final Logger LOG = LoggerFactory.getLogger(QueueLoader.class);

    /** The highest FlowFile id in use, and the segments that retained orphans refer to. */
    public record Loaded(long highestId, Set<ResourceClaim> orphaned) {}

    /** Returns the connections that have FlowFiles, in memory or swapped out. */
    public Set<String> queues() {
        Set<String> queues = new HashSet<>();
        swapper.references().recorded().flowFiles().forEach(record -> queues.add(record.getQueueIdentifier()));
        swapper.references()
                .recorded()
                .swapLocations()
                .forEach(location -> queues.add(SwapDirectory.queue(Path.of(location))));
        queues.remove(null);
        return queues;
    }

    public Loaded load(Iterable<FlowFileQueue> allQueues) throws IOException {
        Map<String, FlowFileQueue> queues = new HashMap<>();
        allQueues.forEach(queue -> queues.put(queue.getIdentifier(), queue));
        References references = swapper.references();
        List<SwapFile> swapFiles = List.copyOf(references.swapFiles()); // a queue may swap out while it is filled
        List<SerializedRepositoryRecord> records = references.recorded().copy().flowFiles();
        Set<ResourceClaim> orphaned = new HashSet<>();
        long orphans = 0;
        long highestId = 0;
        try (Recorder.Transaction drops = swapper.recorder().begin(0)) {
            for (SerializedRepositoryRecord record : records) {
                FlowFileRecord flowFile = record.getFlowFileRecord();
                FlowFileQueue queue = queues.get(record.getQueueIdentifier());
                highestId = Math.max(highestId, flowFile.getId());
                orphans += queue == null ? 1 : 0;
                if (queue == null && (!retainOrphans || record.getQueueIdentifier() == null)) {
                    drops.add(Records.of(RepositoryRecordType.DELETE, flowFile, null, null));
                    continue;
                }
                if (flowFile.getContentClaim() != null) {
                    ResourceClaim segment = flowFile.getContentClaim().getResourceClaim();
                    swapper.claimants().manager().incrementClaimantCount(segment, true);
                    if (queue == null) {
                        orphaned.add(segment);
                    }
                }
                if (queue != null) {
                    queue.put(flowFile);
                }
            }
            if (!drops.isEmpty()) {
                swapper.barrier().awaitDurable(drops.commit());
            }
        }
        for (SwapFile file : swapFiles) {
            highestId = Math.max(highestId, file.highestId());
            String queue = SwapDirectory.queue(file.path());
            if (queue != null
                    && !queues.containsKey(queue)
                    && references.recorded().hasSwapFile(file.path().toString())) {
                orphans += file.flowFiles();
                if (retainOrphans) {
                    orphaned.addAll(file.references().keySet());
                } else {
                    drop(file, queue);
                }
            }
        }
        report(records.size(), swapFiles.size(), orphans);
        return new Loaded(highestId, Set.copyOf(orphaned));
    }

    /** NiFi 2.3 has no record that removes a swap file, so its FlowFiles are swapped in and then dropped. */
    private void drop(SwapFile file, String queue) throws IOException {
        SwapDirectory directory = swapper.references().swapDirectory();
        List<FlowFileRecord> flowFiles = directory.flowFiles(file.path());
        swapper.swapIn(flowFiles, queue, file.path().toString());
        try (Recorder.Transaction drops = swapper.recorder().begin(flowFiles.size())) {
            flowFiles.forEach(flowFile -> drops.add(Records.of(RepositoryRecordType.DELETE, flowFile, null, null)));
            drops.commit();
        }
        directory.disk().delete(file.path());
    }

    private void report(int inMemory, int swapFiles, long orphans) {
        LOG.info("Recovered {} FlowFiles and {} swap files", inMemory, swapFiles);
        if (orphans > 0) {
            alerts.warn(
                    "orphans",
                    orphans + " FlowFiles belong to connections that are not in the flow. "
                            + (retainOrphans
                                    ? "They and their content are kept. Restore the flow to get them back, or set"
                                            + " nifi.flowfile.repository.retain.orphaned.flowfiles=false to drop them."
                                    : "They were dropped, because"
                                            + " nifi.flowfile.repository.retain.orphaned.flowfiles is false."));
        }
    }
}
