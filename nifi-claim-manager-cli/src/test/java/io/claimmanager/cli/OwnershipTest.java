package io.claimmanager.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.Environment;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.testkit.ManualScheduler;
import io.claimmanager.testkit.TestClock;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = "user.name", matches = "root", disabledReason = "Only root can give files away.")
class OwnershipTest {
    private static final int NIFI = 54_321;
    private static final byte[] SURVIVOR = {1, 2, 3};

    @TempDir
    Path scratch;

    @Test
    void rootLeavesNoFileOfItsOwnInTheHomeOfAnotherUser() throws IOException {
        TestHome home = new TestHome(scratch);
        try (TestNode node = TestNode.ours(home.path).start()) {
            node.ingest("a", new byte[10]);
        }
        giveAway(home.path);

        assertThat(home.install().status()).isZero();
        assertGivenAway(home.path);
        assertThat(home.run("uninstall").out()).contains("write a checkpoint", "Done");
        assertGivenAway(home.path);
    }

    @Test
    void aSwapFileThatRootRewritesStaysWithNiFisUser() throws IOException {
        TestHome home = new TestHome(scratch);
        Path swapFile = swapOutASurvivorOfAHoledSegment(home);
        byte[] before = Files.readAllBytes(swapFile);
        giveAway(home.path);

        assertThat(home.install().status()).isZero();
        assertThat(home.run("uninstall").out()).contains("replace 1 content file with holes", "Done");

        assertThat(Files.readAllBytes(swapFile)).isNotEqualTo(before);
        assertGivenAway(home.path);
        try (TestNode stock = TestNode.stock(home.path).start()) {
            assertThat(stock.drain("b")).containsExactly(SURVIVOR);
        }
    }

    @Test
    void newFilesBelongToTheOwnerOfTheirDirectoryAtOnceAndAreAsPrivate() throws IOException {
        giveAway(Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwxr-x---")));
        Disk disk = new InheritingDisk(new LocalDisk());

        disk.createDirectory(scratch.resolve("section"));
        disk.open(scratch.resolve("section/copy"), Disk.Access.CREATE).close();
        disk.tryLock(scratch.resolve("lock")).close();

        assertGivenAway(scratch);
        assertThat(Files.getPosixFilePermissions(scratch.resolve("section/copy")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
    }

    private static Path swapOutASurvivorOfAHoledSegment(TestHome home) throws IOException {
        TestClock clock = new TestClock();
        ManualScheduler scheduler = new ManualScheduler();
        try (TestNode node = TestNode.ours(home.path)
                .archive(false)
                .environment(new Environment(new LocalDisk(), clock, scheduler))
                .start()) {
            node.ingest("a", new byte[100_000]);
            node.ingest("b", SURVIVOR);
            node.swapOut("b", 1);
            node.drain("a");
            for (int i = 0; i < 3; i++) {
                clock.advance(Duration.ofSeconds(10));
                scheduler.runUntilIdle();
            }
            return Path.of(node.swapManager()
                    .recoverSwapLocations(node.queue("b"), null)
                    .getFirst());
        }
    }

    private static void giveAway(Path tree) throws IOException {
        for (Path path : all(tree)) {
            Files.setAttribute(path, "unix:uid", NIFI);
            Files.setAttribute(path, "unix:gid", NIFI);
        }
    }

    private static void assertGivenAway(Path tree) throws IOException {
        for (Path path : all(tree)) {
            assertThat(Files.readAttributes(path, "unix:uid,gid").values())
                    .as("%s", path)
                    .containsOnly(NIFI);
        }
    }

    private static List<Path> all(Path tree) throws IOException {
        try (Stream<Path> paths = Files.walk(tree)) {
            return paths.toList();
        }
    }
}
