package io.claimmanager.benchmarks.suite;

import io.claimmanager.benchmarks.driver.Driver;
import io.claimmanager.benchmarks.driver.Load;
import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.benchmarks.run.Trial;
import io.claimmanager.disk.Disk;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;

/** Counts the FlowFiles that finish their life in a window of time, which opens once the load has run for a while. */
record Throughput(Work work, Duration leadIn, Duration window) implements Trial {

    static final String RATE = "FlowFiles/s";
    static final String CPU = "microseconds of CPU each";

    /** The size of a FlowFile, how many share a commit, and how many threads commit. */
    record Work(int size, int batch, int threads) implements Serializable {
        @Override
        public String toString() {
            return Figures.size(size)
                    + (batch == 1 ? ", unbatched, " : ", batches of " + batch + ", ")
                    + threads
                    + (threads == 1 ? " thread" : " threads");
        }
    }

    @Override
    public Map<String, Double> run(TestNode.Builder settings) throws IOException, InterruptedException {
        try (TestNode node = settings.start();
                Load load = new Load()) {
            Machine.touchMemoryFor((long) work.size() * work.batch(), Disk.parentOf(node.contentDirectory()));
            Machine.flushDisks();
            for (int i = 0; i < work.threads(); i++) {
                Driver driver = new Driver(node);
                load.start(() -> driver.cycle(work.batch(), work.size()));
            }
            Thread.sleep(leadIn);
            long cpu = Machine.cpuNanos();
            long start = System.nanoTime();
            long steps = load.steps();
            Thread.sleep(window);
            double flowFiles = (double) (load.steps() - steps) * work.batch();
            return Map.of(
                    RATE,
                    flowFiles / ((System.nanoTime() - start) / 1e9),
                    CPU,
                    (Machine.cpuNanos() - cpu) / 1e3 / flowFiles);
        }
    }
}
