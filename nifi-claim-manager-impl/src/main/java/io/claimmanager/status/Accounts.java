package io.claimmanager.status;

/**
 * Where one container's disk went, in bytes of whole blocks. The parts add up to what {@code du} shows.
 *
 * @param live content of queued FlowFiles and of work in progress
 * @param pinnedDead dead ranges inside live segments that are not archive and have not been given back
 * @param awaitingSync dead segments whose last drop no barrier has covered yet
 * @param awaitingDeletion dead segments past the barrier, including those whose deletion failed
 * @param archived archived files, and dead ranges that can still be replayed
 * @param foreign hole markers and, as of the last reconciliation, directories, content set aside and others' files
 */
public record Accounts(
        long live, long pinnedDead, long awaitingSync, long awaitingDeletion, long archived, long foreign) {

    public static final Accounts NONE = new Accounts(0, 0, 0, 0, 0, 0);

    public Accounts plus(Accounts other) {
        return new Accounts(
                live + other.live,
                pinnedDead + other.pinnedDead,
                awaitingSync + other.awaitingSync,
                awaitingDeletion + other.awaitingDeletion,
                archived + other.archived,
                foreign + other.foreign);
    }

    public long total() {
        return live + pinnedDead + awaitingSync + awaitingDeletion + archived + foreign;
    }
}
