package io.claimmanager.flowfile;

import io.claimmanager.disk.Disk;
import io.claimmanager.journal.RecordedState;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.nifi.controller.FileSystemSwapManager;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.FlowFileRepository;
import org.apache.nifi.controller.repository.SwapManagerInitializationContext;
import org.apache.nifi.controller.repository.SwapSummary;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.events.EventReporter;
import org.jspecify.annotations.Nullable;

/** The swap files of a FlowFile repository. NiFi's own class reads all that {@link SwapReader} does not. */
public record SwapDirectory(Disk disk, Path flowFileDirectory, ResourceClaimManager claims) {

    public static final String UNCLAIMED = "unclaimed-swap";

    public Path path() {
        return flowFileDirectory.resolve("swap");
    }

    /** Returns where we keep swap files that no journal knows and that we cannot tell to be stale. */
    public Path unclaimed() {
        return flowFileDirectory.resolve(UNCLAIMED);
    }

    /** Returns the swap files in a directory, by {@link RecordedState#swapKey}. */
    public Map<String, Path> list(Path directory) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        for (String name : disk.list(directory)) {
            if (name.endsWith(".swap")) {
                files.put(RecordedState.swapKey(name), directory.resolve(name));
            }
        }
        return files;
    }

    public SwapSummary summary(Path file) throws IOException {
        return reader().getSwapSummary(file.toString());
    }

    /** Reads a whole swap file, following it if a cluster has renamed it to another partition. */
    public List<FlowFileRecord> flowFiles(Path file) throws IOException {
        Path now = disk.status(file) != null ? file : list(path()).get(RecordedState.swapKey(file.toString()));
        if (now == null) {
            throw new NoSuchFileException(file.toString());
        }
        List<FlowFileRecord> flowFiles = SwapReader.read(now, claims);
        return flowFiles != null
                ? flowFiles
                : reader().peek(now.toString(), null).getFlowFiles();
    }

    /** Returns the connection that a swap file's name gives, or null. */
    public static @Nullable String queue(Path file) {
        return new FileSystemSwapManager().getQueueIdentifier(file.getFileName().toString());
    }

    private FileSystemSwapManager reader() {
        FileSystemSwapManager reader = new FileSystemSwapManager();
        reader.initialize(new SwapManagerInitializationContext() {
            @Override
            public @Nullable FlowFileRepository getFlowFileRepository() {
                return null; // only swapping in or out asks for it
            }

            @Override
            public ResourceClaimManager getResourceClaimManager() {
                return claims;
            }

            @Override
            public EventReporter getEventReporter() {
                return EventReporter.NO_OP;
            }
        });
        return reader;
    }
}
