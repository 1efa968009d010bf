package io.claimmanager.crash;

import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.HostileDisk;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Stops the disk just after a segment or swap file has been deleted or punched. What went too early is missed only if
 * the stop comes before the journal's next sync, and a stop at a random call seldom does.
 *
 * <p>It sees only the disk's calls, and mostly waits for a close one: the journal has bytes that a cut could take, or
 * has not been synced twice since the file was written. That decides when to stop. The {@link Model} still judges.
 */
final class Ambush implements AutoCloseable {

    private final Map<Path, Long> journalSyncsAtLastWrite = new HashMap<>();
    private final HostileDisk disk;
    private final RandomGenerator random;
    private final Fault journalSyncs;
    private final List<Fault> faults;
    private boolean struck;

    Ambush(HostileDisk disk, RandomGenerator random) {
        this.disk = disk;
        this.random = random;
        this.journalSyncs = disk.on(Operation.SYNC).where(EveryCut::isJournal).watch();
        boolean waitsForAHole = random.nextInt(3) == 0; // holes are rarer, and a deletion would mostly come first
        this.faults = List.of(
                journalSyncs,
                disk.on(Operation.WRITE).run(this::written),
                disk.on(Operation.PUNCH_HOLE).run(this::destroyed),
                disk.on(Operation.DELETE).where(file -> !waitsForAHole).run(this::destroyed));
    }

    synchronized boolean hasStruck() {
        return struck;
    }

    /** Cuts the power when all else has reached the disk, the destruction too, but the journal's end has not. */
    static void cutBehindTheJournal(HostileDisk disk) throws IOException {
        disk.restartAfterPowerCut(() -> true, file -> EveryCut.isJournal(file) ? Damage.LOST : Damage.KEPT);
    }

    @Override
    public void close() {
        faults.forEach(Fault::close);
    }

    private synchronized void written(Path file) {
        journalSyncsAtLastWrite.put(file, journalSyncs.hits());
    }

    private synchronized void destroyed(Path file) {
        if (!struck && holdsContent(file) && random.nextInt(32) < (isCloseCall(file) ? 28 : 1)) {
            struck = true;
            disk.stopAfter(random.nextInt(1, 3)); // the first of these is the destruction itself
        }
    }

    private boolean isCloseCall(Path file) {
        Long syncsThen = journalSyncsAtLastWrite.get(file);
        return disk.hasUnsyncedBytes(EveryCut::isJournal) || (syncsThen != null && journalSyncs.hits() - syncsThen < 2);
    }

    private static boolean holdsContent(Path file) {
        return Census.isSegmentOrSwapFile(file) && file.toFile().length() > 0;
    }
}
