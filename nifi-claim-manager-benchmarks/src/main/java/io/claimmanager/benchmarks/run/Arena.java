package io.claimmanager.benchmarks.run;

import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.harness.FileTree;
import io.claimmanager.harness.Repositories;
import io.claimmanager.harness.Unchecked;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Lets contenders take turns. Each turn has an empty directory, on a disk with nothing left to write. */
public final class Arena implements AutoCloseable {

    /** What a contender does in its turn. Returns readings by name. */
    public interface Turn {
        Map<String, Double> take(Contender contender, Path home) throws IOException;
    }

    private static final int MOST_TRIES = 1000;

    private final Map<Repositories, Fork> forks = new ConcurrentHashMap<>();
    private final Options options;
    private final Path scratch;

    public Arena(Options options) throws IOException {
        this.options = options;
        this.scratch = Files.createTempDirectory(options.directory(), "claim-manager-bench-")
                .toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public Path scratch() {
        return scratch;
    }

    /** Returns a turn that runs a trial in the contender's JVM. */
    public Turn forked(Trial trial) {
        return (contender, home) -> forks.computeIfAbsent(contender.repositories(), first -> new Fork(options.jvm()))
                .run(trial, home, options.properties(contender));
    }

    /** Returns a turn that runs a trial in a JVM that has run nothing else. */
    public Turn alone(Trial trial) {
        return (contender, home) -> {
            try (Fork fork = new Fork(options.jvm())) {
                return fork.run(trial, home, options.properties(contender));
            }
        };
    }

    /** Runs a trial once in each JVM that these contenders use, and keeps no reading. */
    public void warmUp(String work, List<Contender> contenders, Trial trial) {
        Set<Repositories> warm = EnumSet.noneOf(Repositories.class);
        for (Contender contender : options.admitted(contenders)) {
            if (warm.add(contender.repositories())) {
                take(work + ", warm-up", contender, forked(trial));
            }
        }
    }

    /** Warms the same JVMs up without syncs. A contender that waits makes too few calls to get its code compiled. */
    public void warmUpUnsynced(String work, List<Contender> contenders, Trial trial) {
        options.admitted(contenders).stream()
                .map(Contender::unsynced)
                .distinct()
                .forEach(contender -> take(work + ", warm-up", contender, forked(trial)));
    }

    /** Gives each contender one turn a round. Every second round runs backwards, so that drift favours nobody. */
    public Results compare(String work, List<Contender> contenders, int rounds, Turn turn) {
        Results results = new Results();
        List<Contender> order = new ArrayList<>(options.admitted(contenders));
        for (int round = 1; round <= rounds; round++) {
            for (Contender contender : order) {
                results.add(contender, take(work + ", round " + round, contender, turn));
            }
            Collections.reverse(order);
        }
        return results;
    }

    private Map<String, Double> take(String label, Contender contender, Turn turn) {
        return Unchecked.get(() -> {
            Path home = Files.createTempDirectory(scratch, contender + "-");
            Machine.flushDisks();
            Map<String, Double> readings = turn.take(contender, home);
            remove(home);
            System.err.println(new TreeMap<>(readings)
                    .entrySet().stream()
                            .map(reading -> reading.getKey() + " " + Figures.of(reading.getValue()))
                            .collect(Collectors.joining("; ", label + ", " + contender + ": ", "")));
            return readings;
        });
    }

    @Override
    public synchronized void close() {
        forks.values().forEach(Fork::close);
        forks.clear();
        remove(scratch);
    }

    /** Stock's shutdown does not wait for its archiver, which goes on moving files for a while. */
    private static void remove(Path directory) {
        for (int tries = 1; Files.exists(directory); tries++) {
            try {
                FileTree.delete(directory);
            } catch (UncheckedIOException e) {
                if (tries == MOST_TRIES) {
                    throw e;
                }
            }
        }
    }
}
