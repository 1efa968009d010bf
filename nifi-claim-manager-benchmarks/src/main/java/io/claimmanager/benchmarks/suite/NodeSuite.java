package io.claimmanager.benchmarks.suite;

import static java.util.Objects.requireNonNull;

import io.claimmanager.benchmarks.report.Figures;
import io.claimmanager.benchmarks.run.Arena;
import io.claimmanager.benchmarks.run.Contender;
import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.benchmarks.run.Results;
import io.claimmanager.benchmarks.suite.NodeFlow.Work;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A flow on a real NiFi. Each contender boots once and stays up, idle while another has its turn. */
@Command(name = "node", description = "Throughput of a flow on a real NiFi (12 minutes, and 7 GB of memory).")
public final class NodeSuite extends Suite {

    private static final List<Work> WORKS = List.of(
            new Work("1k-batched", 1 << 10, 100, 0),
            new Work("1k-unbatched", 1 << 10, 1, 0),
            new Work("64k-batched", 64 << 10, 10, 25));

    @Option(names = "--rounds", paramLabel = "N", description = "Turns for each contender.")
    int rounds = 5;

    @Option(names = "--seconds", paramLabel = "S", description = "The measured part of a turn.")
    double seconds = 3;

    @Option(names = "--warm-up", paramLabel = "S", description = "How long each node runs before its first turn.")
    double warmUp = 25;

    private final Map<Contender, NiFiNode> nodes = new EnumMap<>(Contender.class);

    @Override
    List<String> rows() {
        return WORKS.stream().map(Work::name).toList();
    }

    @Override
    void run(Arena arena) throws IOException {
        options.setForAll(NiFiHome.CHECKPOINT_INTERVAL, "1500 millis");
        for (Contender contender : options.admitted(Versus.CONTENDERS)) {
            NiFiHome home = NiFiHome.create(Files.createTempDirectory(options.directory(), "claim-manager-node-"))
                    .use(contender.repositories());
            options.properties(contender).forEach(home::set);
            System.err.println("Booting " + contender);
            nodes.put(contender, new NiFiNode(home, options.jvm()).launch());
        }
        nodes.values().forEach(NiFiNode::awaitStarted);
        Versus table = new Versus(Versus.Better.MORE, "");
        double warming = warmUp;
        for (Work work : WORKS) {
            if (options.wants(work.name())) {
                table.add(work.toString(), measure(arena, work, warming), Throughput.RATE);
                warming = Math.min(warmUp, seconds);
            }
        }
        table.print("FlowFiles a second on a real NiFi: GenerateFlowFile, ModifyBytes, and UpdateCounter to drop them,"
                + " with two tasks each. A turn is " + Figures.of(seconds) + " s on a warm node." + method(rounds));
        for (NiFiNode node : nodes.values()) {
            node.stop();
            node.close();
            node.home().close();
        }
    }

    private Results measure(Arena arena, Work work, double warming) {
        Map<Contender, NodeFlow> flows = new EnumMap<>(Contender.class);
        nodes.forEach((contender, node) -> flows.put(contender, new NodeFlow(node, work)));
        arena.compare(work + ", warm-up", Versus.CONTENDERS, 1, turn(work, flows, warming));
        Results results = arena.compare(work.toString(), Versus.CONTENDERS, rounds, turn(work, flows, seconds));
        flows.values().parallelStream().forEach(NodeFlow::finish);
        return results;
    }

    private static Arena.Turn turn(Work work, Map<Contender, NodeFlow> flows, double window) {
        return (contender, scratch) -> {
            Machine.touchMemoryFor(work.size(), scratch);
            return requireNonNull(flows.get(contender)).run(seconds(window));
        };
    }
}
