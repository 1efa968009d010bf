package io.claimmanager.monitor;

import io.claimmanager.status.Accounts;
import io.claimmanager.status.NodeStatus.ContainerStatus;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The figures of some containers, taken together. */
abstract class DiskBean implements DiskFigures {

    abstract Stream<ContainerStatus> containers();

    @Override
    public long getLiveBytes() {
        return accounts().live();
    }

    @Override
    public long getPinnedDeadBytes() {
        return accounts().pinnedDead();
    }

    @Override
    public long getAwaitingSyncBytes() {
        return accounts().awaitingSync();
    }

    @Override
    public long getAwaitingDeletionBytes() {
        return accounts().awaitingDeletion();
    }

    @Override
    public long getArchivedBytes() {
        return accounts().archived();
    }

    @Override
    public long getForeignBytes() {
        return accounts().foreign();
    }

    @Override
    public long getTotalBytes() {
        return accounts().total();
    }

    @Override
    public long getReplayReachSeconds() {
        return largest(container -> container.replayReach().toSeconds());
    }

    final long largest(ToLongFunction<ContainerStatus> figure) {
        return containers().mapToLong(figure).max().orElse(0);
    }

    private Accounts accounts() {
        return containers().map(ContainerStatus::accounts).reduce(Accounts.NONE, Accounts::plus);
    }
}
