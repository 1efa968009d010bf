package io.claimmanager.testkit;

import io.claimmanager.Environment;
import io.claimmanager.task.Scheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A machine for one test: a hostile disk in a scratch directory, a settable clock and hand-driven background work. */
public final class Rig implements AutoCloseable {

    private static final int TICKS = 20;

    private final HostileDisk disk;
    private final TestClock clock = new TestClock();
    private final ManualScheduler scheduler = new ManualScheduler();

    public Rig(long seed) throws IOException {
        disk = new HostileDisk(seed);
    }

    public HostileDisk disk() {
        return disk;
    }

    public TestClock clock() {
        return clock;
    }

    public ManualScheduler scheduler() {
        return scheduler;
    }

    /** Returns the directory that holds the repositories. */
    public Path home() {
        return disk.root();
    }

    /** Prepares one of our nodes on this machine. */
    public TestNode.Builder node() {
        return node(scheduler);
    }

    /** Prepares one of our nodes on this machine's disk and clock, with another scheduler. */
    public TestNode.Builder node(Scheduler other) {
        return TestNode.ours(home()).environment(new Environment(disk, clock, other));
    }

    /** Lets time pass in twenty ticks, and after each runs the background steps that have come due. */
    public void pass(Duration time) throws IOException {
        Duration tick = time.dividedBy(TICKS);
        for (int i = 0; i < TICKS; i++) {
            clock.advance(tick);
            scheduler.elapse(tick);
        }
    }

    /** Cuts the power under a node, and brings the disk back as the seed decides. */
    public void cutPower(TestNode node) throws IOException {
        kill(node);
        disk.restartAfterPowerCut();
    }

    /** Kills a node. All that it wrote stays, and what was unsynced still is. */
    public void kill(TestNode node) throws IOException {
        disk.stop();
        node.kill();
        disk.restartAfterKill();
    }

    /** Removes the scratch directory, and fails if a file was left open. */
    @Override
    public void close() throws IOException {
        disk.close();
    }
}
