package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.Fault;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.TestNode.Bulletin;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test starts with a sealed segment that holds a dropped FlowFile and live ones, and has no hole yet. */
class HoleOrderTest extends OnARig {

    private static final byte[] LARGE = bytes(100_000);
    private static final Duration MORE_THAN_ANY_GRACE = Duration.ofSeconds(20);

    private Fault holes;

    @BeforeEach
    void dropOneOfFour() throws IOException {
        start();
        node.ingest("a", bytes(200_000));
        node.ingest("b", LARGE, bytes(10));
        node.ingest("c", bytes(20));
        rig.clock().advance(MORE_THAN_ANY_GRACE);
        rig.scheduler().run("Sealer");
        Steps.route(node, "a");
        rig.scheduler().run("Barrier");
        rig.scheduler().run("Trimmer");
        rig.clock().advance(MORE_THAN_ANY_GRACE);
        holes = disk.on(Operation.PUNCH_HOLE).watch();
    }

    @ParameterizedTest
    @ValueSource(strings = {"holed", "journals"})
    void noHoleFollowsAFailedSyncOfItsMarkerOrOfTheGuard(String directory) throws IOException {
        Fault sync = disk.on(Operation.SYNC_DIRECTORY)
                .where(path -> path.endsWith(directory))
                .times(1)
                .fail();

        for (int i = 0; i < 3; i++) {
            catchThrowable(() -> rig.scheduler().run("Trimmer"));
            rig.clock().advance(MORE_THAN_ANY_GRACE);
        }

        assertThat(sync.hits()).isEqualTo(1);
        assertThat(holes.hits()).isZero();
        assertThat(node.bulletins())
                .extracting(Bulletin::message)
                .singleElement()
                .asString()
                .contains("restart");
        rig.kill(node);
    }

    @Test
    void aDropThatIsStillBeingAppliedLeavesNoHoleAheadOfItsBarrier() throws Exception {
        List<FlowFileRecord> dropped = node.queue("b").poll(2, new HashSet<>());
        Fault appends = disk.on(Operation.WRITE).where(EveryCut::isJournal).watch();
        Thread trimmer = Thread.ofPlatform()
                .daemon()
                .unstarted(() -> catchThrowable(() -> rig.scheduler().run("Trimmer")));
        FlowFileRecord tripwire = onEachCall(dropped.getLast(), () -> {
            if (appends.hits() > 0 && !disk.isStopped()) { // the first record has been applied, and this one is next
                trimmer.start();
                await().until(() -> trimmer.getState() == Thread.State.BLOCKED || !trimmer.isAlive());
                assertThat(trimmer.isAlive() || holes.hits() > 0)
                        .as("the trimmer had work")
                        .isTrue();
                disk.stop();
            }
        });

        node.flowFiles().updateRepository(List.of(drop(dropped.getFirst()), drop(tripwire)));

        assertThat(disk.isStopped()).isTrue();
        trimmer.join();
        rig.kill(node);
        disk.restartAfterPowerCut(() -> true, file -> EveryCut.isJournal(file) ? Damage.LOST : Damage.KEPT);
        start();
        assertThat(node.drain("b")).containsExactlyInAnyOrder(LARGE, bytes(10));
    }

    private RepositoryRecord drop(FlowFileRecord flowFile) {
        StandardRepositoryRecord record = new StandardRepositoryRecord(node.queue("b"), flowFile);
        record.markForDelete();
        return record;
    }

    private static FlowFileRecord onEachCall(FlowFileRecord real, Runnable first) {
        return (FlowFileRecord) Proxy.newProxyInstance(
                FlowFileRecord.class.getClassLoader(), new Class<?>[] {FlowFileRecord.class}, (proxy, method, call) -> {
                    first.run();
                    return method.invoke(real, call);
                });
    }
}
