package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.DurableFlowFileRepository;
import io.claimmanager.Environment;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.status.Accounts;
import io.claimmanager.status.NodeStatus;
import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Logs;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.util.NiFiProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A test of one node at a time, whose clock and background work move only when the test says so. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class NodeCase {
    static final int KB = 1 << 10;
    static final int MB = 1 << 20;

    /** An hour more than the retention period that NiFi ships. */
    static final Duration PAST_RETENTION = Duration.ofHours(4);

    Rig rig;
    Logs logs;
    TestNode node;
    private TestNode.Builder settings;

    @BeforeEach
    void prepareMachine() throws IOException {
        logs = Logs.capture();
        rig = new Rig(1);
    }

    @AfterEach
    void stopNode() throws IOException {
        try (Logs console = logs;
                Rig machine = rig) {
            if (node != null) {
                node.close();
            }
        }
    }

    /** Prepares a node on the machine's own file system, with the rig's clock and background work. */
    TestNode.Builder onRealDisk(Path home) {
        return TestNode.ours(home)
                .environment(new Environment(new LocalDisk(), rig.clock(), rig.scheduler()))
                .set(NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE, "99%");
    }

    /** Prepares NiFi's own repositories, which must not block because the test machine's disk is rather full. */
    static TestNode.Builder stock(Path home) {
        return TestNode.stock(home).set(NiFiProperties.CONTENT_ARCHIVE_MAX_USAGE_PERCENTAGE, "99%");
    }

    /** Stops the running node cleanly, if there is one, and starts this one. */
    void start(TestNode.Builder next) throws IOException {
        if (node != null) {
            node.close();
        }
        settings = next;
        node = next.start();
    }

    void restart() throws IOException {
        start(settings);
    }

    /** Lets twenty seconds pass, which is enough for all background work. */
    void settle() throws IOException {
        rig.pass(Duration.ofSeconds(20));
    }

    /** Seals what was written, and lets a barrier release what is dead. No reclaimer runs. */
    void sealAndRelease() throws IOException {
        rig.clock().advance(Duration.ofSeconds(5));
        rig.scheduler().run("Sealer");
        rig.scheduler().run("Barrier");
    }

    /** Runs each job on a thread of its own, while this one races the clock and the background work against them. */
    void alongside(List<Callable<?>> jobs) throws Exception {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> running = new ArrayList<>();
            jobs.forEach(job -> running.add(threads.submit(job)));
            for (Future<?> job : running) {
                while (!isDone(job)) {
                    rig.clock().advance(Duration.ofSeconds(2));
                    rig.scheduler().elapse(Duration.ofSeconds(2));
                }
            }
        }
    }

    /** Brings in one FlowFile, in a commit of its own. */
    Address ingest(String queue, byte[] content) {
        return Address.of(node.ingest(queue, content).getFirst());
    }

    /** Writes content that is dropped at once. */
    Address ingestAndDrop(byte[] content) {
        Address address = ingest("c", content);
        dropAll("c");
        return address;
    }

    /** Drops all that a queue holds, unread. */
    void dropAll(String queue) {
        ProcessSession session = node.session(queue);
        for (List<FlowFile> batch = session.get(1000); !batch.isEmpty(); batch = session.get(1000)) {
            session.remove(batch);
            session.commit();
        }
    }

    /** Reads all that a queue holds in memory, and leaves it there. */
    List<byte[]> peek(String queue) {
        ProcessSession session = node.session(queue);
        try {
            return session.get(queued(queue)).stream()
                    .map(flowFile -> TestNode.read(session, flowFile))
                    .toList();
        } finally {
            session.rollback();
        }
    }

    int queued(String queue) {
        return node.queue(queue).size().getObjectCount();
    }

    NodeStatus status() {
        return ((DurableFlowFileRepository) node.flowFiles()).status();
    }

    /** Returns the accounts of the first container. */
    Accounts accounts() {
        return status().containers().getFirst().accounts();
    }

    List<String> bulletins() {
        return node.bulletins().stream().map(TestNode.Bulletin::message).toList();
    }

    ContentDirectory content() {
        return new ContentDirectory(node.contentDirectory());
    }

    List<Path> openContentFiles() {
        return rig.disk().openFiles().stream()
                .filter(file -> file.startsWith(node.contentDirectory()))
                .toList();
    }

    /** Returns what a file takes on the rig's disk. */
    long allocated(Address address) throws IOException {
        return rig.disk().allocatedBytes(node.file(address));
    }

    /** Holds that provenance neither offers, replays nor downloads some content. */
    void assertUnavailable(Address address) throws IOException {
        assertThat(node.isAvailable(address)).as("offered").isFalse();
        assertThat(node.replay(address, "c")).as("replayed").isEmpty();
        assertThatThrownBy(() -> node.download(address)).isInstanceOf(ContentNotFoundException.class);
    }

    /** Holds that background work leaves no content file outside the archive, and none open. */
    void assertNothingRemains() throws IOException {
        settle();
        assertThat(content().active()).as("content files").isEmpty();
        assertThat(openContentFiles()).as("open content files").isEmpty();
    }

    static void assertSameContents(Collection<byte[]> actual, Collection<byte[]> expected) {
        assertThat(actual.size()).as("FlowFiles").isEqualTo(expected.size());
        assertThat(Payloads.fingerprints(actual)).isEqualTo(Payloads.fingerprints(expected));
    }

    private static boolean isDone(Future<?> job) throws InterruptedException, ExecutionException {
        try {
            job.get(5, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException stillRunning) {
            return false;
        }
    }
}
