package io.claimmanager.crash;

import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.processor.FlowFileFilter.FlowFileFilterResult;
import org.apache.nifi.stream.io.StreamUtils;

/** Looks at a node without changing it: nothing is swapped in, and nothing is committed. */
final class Census {

    private static final Pattern SEGMENT_OR_SWAP_FILE = Pattern.compile(".*\\d{13}-.*");

    private Census() {}

    static List<FlowFileRecord> flowFiles(TestNode node, String name) throws IOException {
        FlowFileQueue queue = node.queue(name);
        List<FlowFileRecord> found = new ArrayList<>();
        if (queue.getQueueDiagnostics()
                        .getLocalQueuePartitionDiagnostics()
                        .getActiveQueueSize()
                        .getObjectCount()
                > 0) {
            queue.poll(
                    flowFile -> {
                        found.add((FlowFileRecord) flowFile);
                        return FlowFileFilterResult.REJECT_AND_CONTINUE;
                    },
                    new HashSet<>());
        }
        for (String location : node.swapManager().recoverSwapLocations(queue, null)) {
            found.addAll(node.swapManager().peek(location, queue).getFlowFiles());
        }
        return found;
    }

    /** Reads a queued FlowFile as NiFi's queue listing does. */
    static byte[] read(TestNode node, FlowFileRecord flowFile) throws IOException {
        try (InputStream in = node.content().read(flowFile.getContentClaim())) {
            StreamUtils.skip(in, flowFile.getContentClaimOffset());
            return in.readNBytes((int) flowFile.getSize());
        }
    }

    static List<byte[]> contents(TestNode node, String queue) throws IOException {
        List<byte[]> contents = new ArrayList<>();
        for (FlowFileRecord flowFile : flowFiles(node, queue)) {
            contents.add(read(node, flowFile));
        }
        return contents;
    }

    static boolean isSegmentOrSwapFile(Path file) {
        return SEGMENT_OR_SWAP_FILE.matcher(file.getFileName().toString()).matches();
    }

    /** Returns the one journal under a directory. */
    static Path journal(Path directory) throws IOException {
        return files(directory).stream().filter(EveryCut::isJournal).findFirst().orElseThrow();
    }

    /** Returns the files under a directory. */
    static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /**
     * Lets the longest retention pass on a node whose queues are empty, and returns the segments, hole markers and swap
     * files that remain. An empty segment that waits for the next writer does not count.
     */
    static List<Path> leftovers(Rig rig) throws IOException {
        rig.pass(Duration.ofMinutes(1));
        rig.pass(Duration.ofHours(8));
        return files(rig.home()).stream()
                .filter(Census::isSegmentOrSwapFile)
                .filter(file -> !file.getParent().toString().contains("/recovery"))
                .filter(file -> file.toFile().length() > 0 || file.getParent().endsWith("holed"))
                .toList();
    }
}
