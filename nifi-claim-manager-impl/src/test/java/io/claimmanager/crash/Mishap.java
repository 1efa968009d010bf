package io.claimmanager.crash;

import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.HostileDisk;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/**
 * Now and then, trouble on a disk that goes on running: one call fails with an I/O error, or another program takes
 * nearly all of the volume. The flow goes on.
 */
final class Mishap implements AutoCloseable {

    /** After a failed sync every commit fails, and each doubles the prefixes that the model must try. */
    private static final int MOST_EXCUSES = 4;

    private static final int MOST_LEFT_FREE = 600_000;

    private static final List<Operation> VICTIMS = List.of(
            Operation.SYNC,
            Operation.SYNC,
            Operation.SYNC,
            Operation.SYNC_DIRECTORY,
            Operation.WRITE,
            Operation.WRITE,
            Operation.CREATE,
            Operation.OPEN,
            Operation.READ,
            Operation.STATUS,
            Operation.MOVE,
            Operation.DELETE);

    private final AtomicInteger excuses = new AtomicInteger();
    private final HostileDisk disk;
    private final boolean fillsVolume;
    private final Fault fault;

    /** The trouble strikes, if at all, within so many calls of one kind. */
    Mishap(HostileDisk disk, RandomGenerator random, int within) {
        int roll = random.nextInt(8);
        this.disk = disk;
        this.fillsVolume = roll == 0;
        this.fault = disk.on(fillsVolume ? Operation.WRITE : Scenario.pick(random, VICTIMS))
                .after(random.nextInt(within))
                .times(roll < 3 ? 1 : 0);
        if (fillsVolume) {
            long free = random.nextBoolean() ? 0 : random.nextInt(MOST_LEFT_FREE);
            fault.run(path -> disk.setForeignBytes(disk.volume(path).usable() - free));
        } else {
            fault.fail();
        }
    }

    String name() {
        return fillsVolume ? "full volumes" : "I/O errors";
    }

    boolean hasStruck() {
        return fault.hits() > 0;
    }

    /** Says whether a failed call may be put down to the trouble. Stops the disk once enough have been. */
    boolean excuses() {
        if (hasStruck() && excuses.incrementAndGet() >= MOST_EXCUSES) {
            disk.stop();
        }
        return hasStruck();
    }

    @Override
    public void close() throws IOException {
        fault.close();
        if (fillsVolume) {
            disk.setForeignBytes(0);
        }
    }
}
