package io.claimmanager.offline;

import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.SwapDirectory;
import io.claimmanager.journal.Snapshots;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.nifi.controller.FileSystemSwapManager;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.FlowFileRepository;
import org.apache.nifi.controller.repository.SwapManagerInitializationContext;
import org.jspecify.annotations.Nullable;

/** Replaces a swap file under its own name, with one that NiFi's swap manager writes in the staging directory. */
record SwapRewriter(SwapDirectory directory) {
    void rewrite(Path file, UnaryOperator<FlowFileRecord> change) throws IOException {
        String queue = SwapDirectory.queue(file);
        if (queue == null) {
            throw new IOException(("The name of the swap file %s does not say which connection it belongs to, so it"
                            + " cannot be rewritten. Start NiFi, let that queue drain, and try again.")
                    .formatted(file));
        }
        List<FlowFileRecord> flowFiles =
                directory.flowFiles(file).stream().map(change).toList();

        Disk disk = directory.disk();
        Path staging = directory.flowFileDirectory().resolve(Snapshots.STAGING);
        disk.createDirectory(staging);
        disk.createDirectory(staging.resolve("swap")); // NiFi would make it for root, and its files would follow
        FileSystemSwapManager writer = new FileSystemSwapManager(staging);
        FlowFileRepository noJournal = answering(FlowFileRepository.class, "", null);
        writer.initialize(answering(SwapManagerInitializationContext.class, "getFlowFileRepository", noJournal));
        String staged = writer.swapOut(flowFiles, answering(FlowFileQueue.class, "getIdentifier", queue), null);
        disk.publish(Path.of(staged), file);
    }

    /** Returns an object that answers one method, and does nothing in the others. These interfaces vary by release. */
    private static <T> T answering(Class<T> type, String method, @Nullable Object answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, called, arguments) -> called.getName().equals(method) ? answer : null));
    }
}
