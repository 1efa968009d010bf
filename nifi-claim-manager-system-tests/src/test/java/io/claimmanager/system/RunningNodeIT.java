package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertFlawless;
import static io.claimmanager.system.Flows.awaitNoSegments;
import static io.claimmanager.system.Flows.feed;
import static io.claimmanager.system.Flows.getFile;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.claimmanager.harness.Connection;
import io.claimmanager.harness.Endpoint;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Wait;
import io.claimmanager.trial.Payload;
import io.claimmanager.trial.Payload.Size;
import io.claimmanager.trial.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** These share one node, with the archive off. Each must leave its disk empty and its log free of errors. */
class RunningNodeIT {
    private static NiFiHome home;
    private static NiFiNode node;

    @BeforeAll
    static void boot() {
        home = Flows.oursWithoutArchive();
        node = new NiFiNode(home).start();
    }

    @AfterAll
    static void discard() {
        node.close();
        home.close();
    }

    @AfterEach
    void nothingIsLeft() {
        node.root().stop();
        awaitNoSegments(home);
        assertThat(home.container().archived()).isEmpty();
        assertThat(node.log().errors()).isEmpty();
    }

    @Test
    void aFlowDeliversEveryByteAndItsContentIsReclaimed() {
        Pipeline pipeline = new Pipeline(node);
        // Two sources, because two tasks of one GetFile can take the same file.
        List<Path> inputs = List.of(home.directory("left"), home.directory("right"));
        inputs.forEach(in -> pipeline.feedFrom(getFile(pipeline.flow(), in, 20)));
        List<Payload> payloads = new ArrayList<>(Size.MIXED.range(0, 1000));
        payloads.addAll(Size.LARGE.range(0, 10));

        feed(inputs, payloads);
        pipeline.held().awaitQueued(payloads.size() / 2);

        assertThat(home.container().segments()).isNotEmpty();
        assertFlawless(pipeline.drain(payloads));
    }

    @Test
    void verboseDiagnosticsNameTheQueueThatHoldsASegment() {
        Group flow = node.root().addGroup("diagnostics");
        Processor source = flow.add("GenerateFlowFile", Map.of("File Size", "1 KB", "Batch Size", "3"));
        Connection queue = flow.park(source, "success");
        source.runOnce();
        queue.awaitQueued(3);

        String diagnostics = node.verboseDiagnostics();
        queue.empty();

        assertThat(diagnostics)
                .containsPattern("default/\\d+/\\d+-\\d+; Size = \\S+ bytes; Claimant Count = 3; In Use = true")
                .contains("References (3)", "Queue ID = " + queue.id() + "; Queue Size = 3 FlowFiles");
    }

    /**
     * NiFi runs a stateless group's invocations in batches of 100 ms, and the output of the earlier ones has neither a
     * count nor a record until the last has ended. Each trigger here sends a quick FlowFile and then a slow one.
     */
    @Test
    void statelessOutputSurvivesANextInvocationOfTenSeconds() {
        String text = "written inside the group";
        Group flow = node.root().addGroup("slow");
        Group stateless = flow.addStatelessGroup("stateless");
        Endpoint input = stateless.addInputPort("in");
        Endpoint output = stateless.addOutputPort("out");
        Processor route = stateless.add("RouteOnAttribute", Map.of("slow", "${copy.index:equals(${slow.index})}"));
        Processor pause = stateless
                .add("DebugFlow", Map.of("OnTrigger Pause Time", "10 secs"))
                .dropping("success", "failure");
        Processor write = stateless
                .add(
                        "ReplaceText",
                        Map.of(
                                "Replacement Strategy",
                                "Always Replace",
                                "Evaluation Mode",
                                "Entire text",
                                "Replacement Value",
                                text))
                .dropping("failure");
        stateless.connect(input, route);
        stateless.connect(route, pause, "slow");
        stateless.connect(route, write, "unmatched");
        stateless.connect(write, output, "success");
        Processor source = flow.add("GenerateFlowFile", Map.of("Batch Size", "20", "slow.index", "none"));
        Processor pair = flow.add("DuplicateFlowFile", Map.of("Number of Copies", "1"));
        flow.chain(source, pair);
        flow.connect(pair, input, "success");
        Connection results = flow.park(output);
        stateless.start();
        pair.start();
        source.runOnce();
        results.awaitQueued(40); // a cold invocation would fill a batch by itself
        source.properties(Map.of("Batch Size", "1", "slow.index", "1"));

        Wait.until("an output has waited for the slow invocation", () -> {
            results.empty();
            awaitNoSegments(home);
            source.runOnce();
            Wait.sleep(Duration.ofSeconds(6));
            boolean waited = results.queued() == 0;
            flow.awaitQueued(1);
            return waited;
        });

        assertThat(results.contents().values()).containsExactly(text.getBytes(UTF_8));
        results.empty();
    }

    @Test
    void aStatelessGroupThatNeverTouchesTheJournalFreesItsContentAsItRuns() {
        Group stateless = node.root().addStatelessGroup("self-contained");
        stateless.chain(
                stateless.add("GenerateFlowFile", Map.of("File Size", "500 KB")).every(Duration.ofMillis(20)),
                stateless.add("ModifyBytes", Map.of("Start Offset", "1 B")).dropping("success"));
        stateless.start();

        List<Path> first = Wait.until("content is written", home.container()::segments, files -> !files.isEmpty());

        await().atMost(Wait.LIMIT)
                .untilAsserted(() -> assertThat(home.container().segments()).doesNotContainAnyElementsOf(first));
    }
}
