package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertFlawless;
import static io.claimmanager.system.Flows.awaitFewerFiles;
import static io.claimmanager.system.Flows.getFile;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Endpoint;
import io.claimmanager.harness.FileTree;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.LoopDisk;
import io.claimmanager.harness.LoopDisk.Format;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.trial.Deliveries;
import io.claimmanager.trial.Payload;
import io.claimmanager.trial.Payload.Size;
import io.claimmanager.trial.Power;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Commits that look like mere steps of a flow, yet bring in data whose source is deleted when they return. The sources
 * are on a disk that outlives the cut, so each file must either still be there or be safe in NiFi.
 */
@ExtendWith(NeedsLoopDisks.class)
class VanishingSourceIT {
    private static final List<Payload> FILES = Size.SMALL.range(0, 600);
    private static final Duration PACE = Duration.ofMillis(10);

    private static LoopDisk disk;
    private static NiFiHome home;
    private static Power power;
    private static NiFiNode node;

    @BeforeAll
    static void boot() {
        disk = LoopDisk.create(Format.EXT4, 512);
        home = Flows.oursWithoutArchive();
        power = new Power(home, disk);
        node = new NiFiNode(home).start();
    }

    @AfterAll
    static void discard() {
        if (node != null) {
            node.close();
            home.close();
            disk.close();
        }
    }

    @Test
    void whatFetchFileDeletedSurvivesACutWhetherItsFlowFileWasEmptyOrNot() throws IOException {
        Path tickets = home.directory("tickets");
        Path sources = home.directory("fetched");
        for (Payload file : FILES) {
            file.writeTo(sources);
            Files.writeString(tickets.resolve(file.name()), file.number() % 2 == 0 ? "" : "to be overwritten");
        }
        Group flow = node.root().addGroup("fetch");
        Processor list = getFile(flow, tickets, FILES.size());
        Processor fetch = fetchAndDelete(flow, sources).every(PACE);
        Connection listed = flow.connect(list, fetch, "success");
        Deliveries deliveries = new Deliveries(home.directory("delivered"));
        flow.connect(fetch, deliveries.addSink(flow), "success");
        list.runOnce();
        listed.awaitQueued(FILES.size());

        List<Payload> taken = cutWhileTaking(sources, fetch::start, flow);

        assertFlawless(deliveries.settle(taken));
    }

    @Test
    void whatAStatelessGroupWithASourceAndAnInputPortTookSurvivesACut() {
        Path outside = home.directory("outside");
        Path inside = home.directory("inside");
        List<Payload> throughThePort = Size.TINY.range(0, 300);
        throughThePort.forEach(file -> file.writeTo(outside));
        FILES.forEach(file -> file.writeTo(inside));
        Group flow = node.root().addGroup("mixed");
        Group stateless = flow.addStatelessGroup("stateless");
        Endpoint input = stateless.addInputPort("in");
        Endpoint output = stateless.addOutputPort("out");
        Processor rewrite = stateless.add("ModifyBytes", Map.of());
        stateless.connect(input, rewrite);
        stateless.chain(
                stateless.add("GenerateFlowFile", Map.of("filename", "small-${nextInt()}")),
                fetchAndDelete(stateless, inside),
                rewrite);
        stateless.connect(rewrite, output, "success");
        Processor feeder = getFile(flow, outside, throughThePort.size());
        Processor trickle = flow.add("UpdateAttribute", Map.of()).every(PACE.multipliedBy(3));
        Connection waiting = flow.connect(feeder, trickle, "success");
        Connection port = flow.connect(trickle, input, "success");
        Deliveries deliveries = new Deliveries(home.directory("delivered"));
        flow.connect(output, deliveries.addSink(flow));
        feeder.runOnce();
        waiting.awaitQueued(throughThePort.size());

        // NiFi triggers the group only when its port has input, and the source only once that is used up. So the
        // trickle must not run dry while the group is still starting.
        trickle.runOnce();
        port.awaitQueued(1);
        stateless.start();
        port.awaitQueued(0);
        List<Payload> taken = cutWhileTaking(inside, trickle::start, flow);

        assertFlawless(deliveries.settle(
                Stream.concat(taken.stream(), throughThePort.stream()).toList()));
    }

    private static Processor fetchAndDelete(Group flow, Path directory) {
        return flow.add(
                        "FetchFile",
                        Map.of(
                                "File to Fetch", directory + "/${filename}",
                                "Completion Strategy", "Delete File",
                                "Log level when file not found", "DEBUG"))
                .dropping("not.found", "permission.denied", "failure");
    }

    /**
     * Returns the files that had been deleted by the cut, and takes the others away. No other source runs meanwhile, so
     * no other commit makes the taker's durable by chance.
     */
    private static List<Payload> cutWhileTaking(Path sources, Runnable startTaker, Group flow) {
        node.awaitFlowSaved();
        startTaker.run();
        awaitFewerFiles(sources, FILES.size() - 100);
        power.cut(node);
        List<Payload> taken = FILES.stream()
                .filter(file -> Files.notExists(sources.resolve(file.name())))
                .toList();
        assertThat(taken).as("files taken by the cut").hasSizeLessThan(FILES.size());
        FileTree.delete(sources);

        node.start();
        flow.start();
        flow.awaitQueued(0);
        flow.stop();
        return taken;
    }
}
