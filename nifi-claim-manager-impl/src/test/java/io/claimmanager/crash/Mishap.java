package io.claimmanager.crash;

import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.HostileDisk;
import io.claimmanager.testkit.Operation;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/** Now and then, one call fails with an I/O error on a disk that goes on running. The flow goes on too. */
final class Mishap implements AutoCloseable {

    /** After a failed sync every commit fails, and each doubles the prefixes that the model must try. */
    private static final int MOST_EXCUSES = 4;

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
    private final Fault fault;

    /** The error strikes, if at all, within so many calls of its kind. */
    Mishap(HostileDisk disk, RandomGenerator random, int within) {
        this.disk = disk;
        this.fault = disk.on(Scenario.pick(random, VICTIMS))
                .after(random.nextInt(within))
                .times(random.nextInt(4) == 0 ? 1 : 0)
                .fail();
    }

    boolean hasStruck() {
        return fault.hits() > 0;
    }

    /** Says whether a failed call may be put down to the error. Stops the disk once enough have been. */
    boolean excuses() {
        if (hasStruck() && excuses.incrementAndGet() >= MOST_EXCUSES) {
            disk.stop();
        }
        return hasStruck();
    }

    @Override
    public void close() {
        fault.close();
    }
}
