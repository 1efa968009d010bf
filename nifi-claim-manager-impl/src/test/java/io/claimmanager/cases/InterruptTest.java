package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.status.NodeStatus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.nifi.controller.repository.StandardProcessSession;
import org.apache.nifi.controller.repository.metrics.NopPerformanceTracker;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.TerminatedTaskException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An interrupted or terminated processor harms nobody else. These run on real descriptors and real syncs. */
class InterruptTest extends NodeCase {
    @TempDir
    Path home;

    @BeforeEach
    void startOnRealDisk() throws IOException {
        start(onRealDisk(home).archive(false).durability("every-commit"));
    }

    @Test
    void aThreadWithItsFlagSetReadsWritesSwapsAndCommitsAndKeepsTheFlag() throws IOException {
        byte[] bytes = Payloads.of(300 * KB);
        ingest("a", bytes);
        ingest("b", bytes);
        ProcessSession other = node.session("b");
        try (InputStream shared = other.read(other.get())) {
            assertThat(shared.read()).isEqualTo(bytes[0] & 0xFF);

            Thread.currentThread().interrupt();
            ProcessSession session = node.session("a");
            session.transfer(session.write(session.get(), InputStream::transferTo), to("c"));
            session.commit();
            node.swapOut("c", 1);
            assertThat(Thread.interrupted()).isTrue();

            assertThat(shared.readAllBytes()).isEqualTo(Arrays.copyOfRange(bytes, 1, bytes.length));
        }
        other.rollback();
        ingest("c", bytes);
        assertThat(node.drain("c")).containsExactly(bytes, bytes);
        assertThat(status().health()).isEqualTo(NodeStatus.Health.HEALTHY);
    }

    @Test
    void interruptsAtAnyMomentFailNoCommitOfAnyThread() throws Exception {
        RandomWork victim = new RandomWork(node, "a", 1, 60);
        RandomWork bystander = new RandomWork(node, "b", 2, 60);
        CompletableFuture<Thread> started = new CompletableFuture<>();
        CountDownLatch finished = new CountDownLatch(1);

        alongside(List.of(
                bystander,
                () -> {
                    started.complete(Thread.currentThread());
                    try {
                        return victim.call();
                    } finally {
                        finished.countDown();
                    }
                },
                () -> {
                    while (!finished.await(200, TimeUnit.MICROSECONDS)) {
                        started.join().interrupt();
                    }
                    return null;
                }));

        assertThat(status().health()).isEqualTo(NodeStatus.Health.HEALTHY);
        restart();
        assertSameContents(node.drain("a"), victim.contents());
        assertSameContents(node.drain("b"), bystander.contents());
    }

    @Test
    void aProcessorTerminatedInMidStreamLosesAndLeaksNothing() throws IOException {
        List<byte[]> queued = new ArrayList<>(Payloads.fill(node, "a", 2, 100 * KB));

        terminateDuringARewrite();
        queued.addAll(Payloads.fill(node, "a", 2, 100 * KB));
        settle();

        assertSameContents(node.drain("a"), queued);
        System.gc(); // the session gave up its claim after its rollback, so no commit will ever end that hold
        assertNothingRemains();
    }

    private void terminateDuringARewrite() {
        AtomicBoolean terminated = new AtomicBoolean();
        ProcessSession session =
                new StandardProcessSession(node.context("a"), terminated::get, new NopPerformanceTracker());

        assertThatThrownBy(() -> session.write(session.get(), (in, out) -> {
                    out.write(in.readNBytes(50 * KB));
                    terminated.set(true);
                    Thread.currentThread().interrupt();
                    in.transferTo(out);
                }))
                .isInstanceOf(TerminatedTaskException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
