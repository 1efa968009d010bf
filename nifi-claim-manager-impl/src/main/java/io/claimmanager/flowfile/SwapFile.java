package io.claimmanager.flowfile;

import io.claimmanager.usage.Ranges;
import io.claimmanager.usage.Ranges.Range;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.SwapSummary;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/** What one swap file refers to, by segment and not by FlowFile. The ranges are read when first needed. */
public final class SwapFile {

    private final Path path;
    private final int flowFiles;
    private final long highestId;
    private final Map<ResourceClaim, Integer> references;
    private volatile @Nullable Map<ResourceClaim, Ranges> ranges;

    private SwapFile(Path path, int flowFiles, long highestId, Map<ResourceClaim, Integer> references) {
        this.path = path;
        this.flowFiles = flowFiles;
        this.highestId = highestId;
        this.references = Map.copyOf(references);
    }

    public static SwapFile read(Path path, SwapDirectory directory) throws IOException {
        SwapSummary summary = directory.summary(path);
        Map<ResourceClaim, Integer> references = new HashMap<>();
        summary.getResourceClaims().forEach(segment -> references.merge(segment, 1, Integer::sum));
        Long highestId = summary.getMaxFlowFileId();
        return new SwapFile(
                path, summary.getQueueSize().getObjectCount(), highestId == null ? 0 : highestId, references);
    }

    static SwapFile of(Path path, List<FlowFileRecord> flowFiles) {
        Map<ResourceClaim, Integer> references = new HashMap<>();
        long highestId = 0;
        for (FlowFileRecord flowFile : flowFiles) {
            highestId = Math.max(highestId, flowFile.getId());
            if (flowFile.getContentClaim() != null) {
                references.merge(flowFile.getContentClaim().getResourceClaim(), 1, Integer::sum);
            }
        }
        SwapFile file = new SwapFile(path, flowFiles.size(), highestId, references);
        file.ranges = rangesOf(flowFiles);
        return file;
    }

    /** Returns where the file was when it was first seen. */
    public Path path() {
        return path;
    }

    public int flowFiles() {
        return flowFiles;
    }

    public long highestId() {
        return highestId;
    }

    /** Returns how many of its FlowFiles refer to each segment. */
    public Map<ResourceClaim, Integer> references() {
        return references;
    }

    public Map<ResourceClaim, Ranges> ranges(SwapDirectory directory) throws IOException {
        Map<ResourceClaim, Ranges> known = ranges;
        if (known == null) {
            try {
                known = rangesOf(directory.flowFiles(path));
            } catch (RuntimeException e) {
                throw new IOException("Cannot read the swap file " + path, e);
            }
            ranges = known;
        }
        return known;
    }

    static Map<ResourceClaim, Ranges> rangesOf(List<FlowFileRecord> flowFiles) {
        Map<ResourceClaim, Ranges.Builder> builders = new HashMap<>();
        for (FlowFileRecord flowFile : flowFiles) {
            if (flowFile.getContentClaim() != null) {
                builders.computeIfAbsent(flowFile.getContentClaim().getResourceClaim(), key -> new Ranges.Builder())
                        .add(Range.of(flowFile));
            }
        }
        Map<ResourceClaim, Ranges> ranges = new HashMap<>();
        builders.forEach((segment, builder) -> ranges.put(segment, builder.build()));
        return Map.copyOf(ranges);
    }
}
