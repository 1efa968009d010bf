package io.claimmanager.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = "user.name", matches = "root", disabledReason = "Only root can give files away.")
class OwnershipTest {
    private static final int NIFI = 54_321;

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
