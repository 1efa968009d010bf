package io.claimmanager.benchmarks.run;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.sun.management.OperatingSystemMXBean;
import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.benchmarks.report.Series;
import io.claimmanager.harness.Command;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The hardware under a run, and what this JVM has used of it. */
public final class Machine {

    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private static final int SYNCS = 101;

    private Machine() {}

    public static String describe() throws IOException {
        return "%d cores of %s, %d GB of memory, %s %s, JDK %s, load average %s at the start."
                .formatted(
                        SYSTEM.getAvailableProcessors(),
                        processor(),
                        Math.round(SYSTEM.getTotalMemorySize() / (double) (1 << 30)),
                        SYSTEM.getName(),
                        SYSTEM.getVersion(),
                        Runtime.version(),
                        Figures.of(SYSTEM.getSystemLoadAverage()));
    }

    /** Describes the disk under a directory, whose sync it times. */
    public static String describeDisk(Path directory) throws IOException {
        return "The disk has " + Files.getFileStore(directory).type() + ", where appending 4 KB and syncing it takes "
                + syncMillis(directory).median(" ms") + ".";
    }

    /** Writes out every dirty page, so that what is timed next does not pay for what came before. */
    public static void flushDisks() {
        Command.run("sync");
    }

    /** Fills and frees page cache. A virtual machine can take several times longer over memory it has not used lately. */
    public static void touchMemory(Path scratch, long bytes) throws IOException {
        ByteBuffer block = ByteBuffer.allocateDirect(1 << 20);
        try (FileChannel file = FileChannel.open(scratch.resolve("touched"), CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
            while (file.position() < bytes) {
                file.write(block.clear());
            }
        }
    }

    /**
     * Touches a quarter of the memory before a turn that writes gigabytes. Stock keeps all that it writes in the page
     * cache, and would otherwise be slower after one of our turns than after one of its own.
     */
    public static void touchMemoryFor(long bytesPerCommit, Path scratch) throws IOException {
        if (bytesPerCommit >= 64 << 10) {
            touchMemory(scratch, SYSTEM.getTotalMemorySize() / 4);
        }
    }

    public static long cpuNanos() {
        return SYSTEM.getProcessCpuTime();
    }

    /** Returns the heap that survives a full collection. */
    public static long liveHeap() {
        // The second takes what the first left to cleaners and reference queues.
        ManagementFactory.getMemoryMXBean().gc();
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static String processor() throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        return (Files.exists(info) ? Files.readAllLines(info) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 1).strip())
                        .findFirst()
                        .orElse(SYSTEM.getArch());
    }

    private static Series syncMillis(Path directory) throws IOException {
        List<Double> millis = new ArrayList<>();
        try (FileChannel file = FileChannel.open(directory.resolve("probe"), CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
            for (int i = 0; i < SYNCS; i++) {
                long start = System.nanoTime();
                file.write(ByteBuffer.allocate(4096));
                file.force(false);
                millis.add((System.nanoTime() - start) / 1e6);
            }
        }
        return new Series(millis);
    }
}
