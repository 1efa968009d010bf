package io.claimmanager.crash;

import static io.claimmanager.crash.Scenario.QUEUES;

import io.claimmanager.crash.Contents.Event;
import io.claimmanager.crash.Model.Crash;
import io.claimmanager.crash.Model.Item;
import io.claimmanager.crash.Violation.Kind;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.StockGuard;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.HostileDisk;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.processor.exception.MissingFlowFileException;

/**
 * The life of one machine. A node runs a random flow until the disk stops at a random call or in an {@link Ambush},
 * perhaps after a {@link Mishap}; the stop turns out to be a power cut or a kill; the next start may be cut short too;
 * and what finally starts is compared with the {@link Model}. After a few such rounds the queues are drained, and
 * nothing may be left.
 */
final class Simulation {

    private static final int MOST_STEPS = 400;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    final Model model = new Model();
    final Contents contents = new Contents();
    final Scenario scenario;
    final Tally tally;
    final Rig rig;

    private final AtomicReference<Violation> violation = new AtomicReference<>();
    private final SplittableRandom random;
    private final HostileDisk disk;
    private final TestNode.Builder builder;
    private TestNode node;
    private Mishap mishap;
    private boolean ambushed;
    private Crash worst = Crash.KILL;
    private long changesOfAStart = 30;

    private Simulation(Scenario scenario, Tally tally, Rig rig) {
        this.scenario = scenario;
        this.tally = tally;
        this.rig = rig;
        this.disk = rig.disk();
        this.random = new SplittableRandom(~scenario.seed());
        this.builder = scenario.configure(rig.node());
    }

    /** Runs a scenario on a disk that has first been tampered with, and throws the first {@link Violation}. */
    static void run(Scenario scenario, Tally tally, Consumer<HostileDisk> tamper) throws IOException {
        try (Rig rig = new Rig(scenario.seed())) {
            tamper.accept(rig.disk());
            Simulation simulation = new Simulation(scenario, tally, rig);
            try {
                simulation.live();
            } catch (IOException | RuntimeException e) {
                throw failedCall(e);
            } finally {
                if (simulation.node != null) {
                    rig.kill(simulation.node);
                }
            }
        }
    }

    /** Says whether every disk call since the node started has succeeded. */
    boolean isUntroubled() {
        return !disk.isStopped() && !mishap.hasStruck();
    }

    /** Downloads what an event names: the bytes must be exact, or the download must fail. */
    void download(TestNode from, Event event) {
        try {
            Contents.requireSame(event.bytes(), from.download(event.address()), "A download of " + event.address());
            tally.add("downloads", 1);
        } catch (IOException | ContentNotFoundException refused) {
            tally.add("downloads refused", 1);
        }
    }

    private void live() throws IOException {
        Fault holes =
                disk.on(Operation.PUNCH_HOLE).where(Census::isSegmentOrSwapFile).watch();
        if (scenario.threads() > 1) {
            for (Operation operation : Operation.values()) {
                disk.on(operation).run(path -> sometimesLetOthersRun());
            }
        }
        for (int rounds = random.nextInt(1, 5); rounds > 0; rounds--) {
            recover();
            work();
            crash();
        }
        recover();
        drain();
        tally.add("holes punched", holes.hits());
        tally.add("machines", 1);
    }

    private void recover() throws IOException {
        while (random.nextInt(3) == 0) {
            disk.stopAfter(random.nextLong(changesOfAStart + 5));
            mishap = new Mishap(disk, random, 10);
            attempt(() -> node = builder.start());
            tally.add("crashes in recovery", disk.isStopped() ? 1 : 0);
            crash();
        }
        long before = disk.changes();
        node = builder.start();
        changesOfAStart = disk.changes() - before;
        verify();
        worst = Crash.KILL;
    }

    private void verify() throws IOException {
        Set<Item> found = new HashSet<>();
        Set<Long> ids = new HashSet<>();
        for (String queue : QUEUES) {
            for (FlowFileRecord flowFile : Census.flowFiles(node, queue)) {
                if (!found.add(new Item(Contents.version(flowFile), queue)) || !ids.add(flowFile.getId())) {
                    throw new Violation(Kind.NOT_A_PREFIX, flowFile + ", or its id, came back twice");
                }
                try {
                    Contents.requireSame(contents.of(flowFile), Census.read(node, flowFile), flowFile);
                } catch (IOException e) {
                    throw new Violation(Kind.CONTENT, flowFile + " cannot be read", e);
                }
            }
        }
        tally.add("commits undone", model.recovered(found, worst));
        tally.add("FlowFiles recovered", found.size());
        contents.events().forEach(event -> download(node, event));
    }

    private void work() throws IOException {
        mishap = new Mishap(disk, random, 60);
        boolean stopsCleanly = random.nextInt(8) == 0;
        int steps = stopsCleanly ? random.nextInt(1, 60) : MOST_STEPS;
        if (!stopsCleanly) {
            disk.stopAfter(random.nextInt(random.nextBoolean() ? 80 : 600));
        }
        Ambush ambush = new Ambush(disk, random.split());
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < scenario.threads(); i++) {
            Worker worker = new Worker(this, node, random.split());
            threads.add(Thread.ofPlatform().daemon().start(() -> run(worker, steps)));
        }
        threads.forEach(Simulation::await);
        ambush.close();
        ambushed = ambush.hasStruck();
        if (stopsCleanly && violation.get() == null) {
            disk.stopAfter(random.nextInt(30));
            attempt(node::close);
        }
    }

    private void run(Worker worker, int steps) {
        for (int i = 0; i < steps && !disk.isStopped(); i++) {
            attempt(worker::step);
        }
        attempt(worker::finish);
    }

    private void crash() throws IOException {
        if (violation.get() != null) {
            throw violation.get();
        }
        disk.stop();
        tally.add(mishap.name(), mishap.hasStruck() ? 1 : 0);
        if (node != null) {
            node.kill();
            node = null;
        }
        mishap.close();
        if (random.nextInt(mishap.hasStruck() ? 2 : 6) == 0) {
            disk.restartAfterKill();
            tally.add("kills", 1);
        } else {
            if (ambushed && random.nextInt(4) > 0) {
                Ambush.cutBehindTheJournal(disk);
            } else {
                disk.restartAfterPowerCut();
            }
            worst = Crash.POWER_CUT;
            tally.add(Tally.POWER_CUTS, 1);
        }
        tally.add("ambushes", ambushed ? 1 : 0);
        ambushed = false;
        requireGuardWhileThereAreHoles();
        rig.clock().advance(Duration.ofMillis(random.nextInt(1000, 5000)));
    }

    private void requireGuardWhileThereAreHoles() throws IOException {
        if (!new StockGuard(JournalDirectory.of(disk, builder.properties().getFlowFileRepositoryPath())).isUp()) {
            for (Path file : Census.files(rig.home())) {
                if (Census.isSegmentOrSwapFile(file) && disk.allocatedBytes(file) < Files.size(file)) {
                    throw new Violation(Kind.CONTENT, "Stock could start, and would read zeros from " + file);
                }
            }
        }
    }

    private void drain() throws IOException {
        QUEUES.forEach(node::drain);
        List<Path> left = Census.leftovers(rig);
        if (!left.isEmpty()) {
            System.gc(); // a hold that no commit ends lasts until its claim is collected
            tally.add("collections", 1);
            left = Census.leftovers(rig);
        }
        if (!left.isEmpty()) {
            throw new Violation(Kind.LEAK, left.toString());
        }
        node.close();
        node = null;
    }

    private interface Risky {
        void run() throws IOException;
    }

    /** Runs something that may fail, but only because the disk did. Wrong or missing bytes have no such excuse. */
    private void attempt(Risky risky) {
        try {
            risky.run();
        } catch (IOException | RuntimeException | AssertionError e) {
            Violation found = e instanceof Violation known ? known : failedCall(e);
            if (found.kind() == Kind.CONTENT
                    || e instanceof AssertionError
                    || !(disk.isStopped() || mishap.excuses())) {
                violation.compareAndSet(null, found);
                disk.stop();
            }
        }
    }

    private static Violation failedCall(Throwable e) {
        boolean missing = e instanceof ContentNotFoundException || e instanceof MissingFlowFileException;
        return new Violation(missing ? Kind.CONTENT : Kind.FAILED_CALL, e.toString(), e);
    }

    private static void await(Thread thread) {
        try {
            if (!thread.join(PATIENCE)) {
                AssertionError stuck = new AssertionError("A worker is stuck");
                stuck.setStackTrace(thread.getStackTrace());
                throw stuck;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    private static void sometimesLetOthersRun() {
        if (ThreadLocalRandom.current().nextInt(8) == 0) {
            LockSupport.parkNanos(1);
        }
    }
}
