package io.claimmanager.journal;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.jspecify.annotations.Nullable;

/** What the journal adds up to: the FlowFiles in memory, and the swap files that hold the rest. */
public final class RecordedState {

    /** The state at one moment. */
    public record Copy(List<SerializedRepositoryRecord> flowFiles, Set<String> swapLocations) {}

    private final Map<Long, SerializedRepositoryRecord> flowFiles = new ConcurrentHashMap<>();
    private final Map<String, String> swapLocations = new ConcurrentHashMap<>();

    /** Returns what identifies a swap file wherever it moves: its name up to the first dot. */
    public static String swapKey(String location) {
        String name = location.substring(Math.max(location.lastIndexOf('/'), location.lastIndexOf('\\')) + 1);
        int dot = name.indexOf('.');
        return dot < 0 ? name : name.substring(0, dot);
    }

    /** Applies a record, and returns the FlowFile that it replaced in memory or took out of it. */
    public @Nullable FlowFileRecord apply(SerializedRepositoryRecord record) {
        SerializedRepositoryRecord previous = switch (Records.effect(record.getType())) {
            case STORE -> store(record);
            case REMOVE -> flowFiles.remove(record.getFlowFileRecord().getId());
            case SWAP_IN -> {
                removeSwapFile(record.getSwapLocation());
                yield store(record);
            }
            case SWAP_OUT -> {
                addSwapFile(record.getSwapLocation());
                yield flowFiles.remove(record.getFlowFileRecord().getId());
            }
            case SWAP_FILE_DELETED -> {
                removeSwapFile(record.getSwapLocation());
                yield null;
            }
            case SWAP_FILE_RENAMED -> {
                removeSwapFile(Records.renamedFrom(record));
                addSwapFile(record.getSwapLocation());
                yield null;
            }
            case NONE -> null;
        };
        return previous == null ? null : previous.getFlowFileRecord();
    }

    /** Puts a FlowFile in memory, whatever the record's type. */
    public @Nullable SerializedRepositoryRecord store(SerializedRepositoryRecord record) {
        FlowFileRecord flowFile = record.getFlowFileRecord();
        return flowFiles.put(
                flowFile.getId(),
                record.getSwapLocation() == null
                        ? record
                        : Records.of(RepositoryRecordType.UPDATE, flowFile, record.getQueueIdentifier(), null));
    }

    public @Nullable FlowFileRecord find(long id) {
        SerializedRepositoryRecord record = flowFiles.get(id);
        return record == null ? null : record.getFlowFileRecord();
    }

    /** Returns a live view. Walking it misses no FlowFile that stays in memory meanwhile. */
    public Collection<SerializedRepositoryRecord> flowFiles() {
        return Collections.unmodifiableCollection(flowFiles.values());
    }

    public Collection<String> swapLocations() {
        return Collections.unmodifiableCollection(swapLocations.values());
    }

    public boolean hasSwapFile(String location) {
        return swapLocations.containsKey(swapKey(location));
    }

    /** Adds a swap file, or notes where it is now. */
    public void addSwapFile(String location) {
        swapLocations.put(swapKey(location), location);
    }

    public void removeSwapFile(String location) {
        swapLocations.remove(swapKey(location));
    }

    public Copy copy() {
        return new Copy(List.copyOf(flowFiles.values()), Set.copyOf(swapLocations.values()));
    }
}
