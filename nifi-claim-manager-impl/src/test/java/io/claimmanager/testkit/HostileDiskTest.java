package io.claimmanager.testkit;

import static io.claimmanager.disk.Disk.BLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.disk.Disk.Access;
import io.claimmanager.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HostileDiskTest {

    private static final byte[] SYNCED = filled(3 * BLOCK + 100, 1);
    private static final byte[] LATER = filled(20 * BLOCK, 2);

    private HostileDisk disk;
    private Path file;

    @BeforeEach
    void writeOneDurableFile() throws IOException {
        disk = new HostileDisk(1);
        file = disk.root().resolve("file");
        disk.replace(file, SYNCED);
    }

    @AfterEach
    void removeDisk() throws IOException {
        disk.close();
    }

    @ParameterizedTest
    @EnumSource
    void aCutHarmsOnlyUnsyncedBytes(Damage damage) throws IOException {
        append(LATER);
        byte[] written = Files.readAllBytes(file);

        disk.restartAfterPowerCut(() -> true, path -> damage);

        assertThat(Files.readAllBytes(file)).startsWith(SYNCED);
        assertThat(Arrays.equals(Files.readAllBytes(file), written)).isEqualTo(damage == Damage.KEPT);
    }

    @Test
    void unsyncedHolesTruncationsAndNamesRevert() throws IOException {
        disk.punchHole(file, 0, BLOCK);
        try (DiskFile open = disk.open(file, Access.WRITE)) {
            open.truncate(BLOCK + 5);
        }
        assertThat(disk.allocatedBytes(disk.root())).isEqualTo(BLOCK);
        disk.createDirectory(disk.root().resolve("directory"));
        disk.move(file, disk.root().resolve("directory/moved"));

        disk.restartWithOnlyWhatWasSynced();

        assertThat(disk.list(disk.root())).containsExactly("file");
        assertThat(file).hasBinaryContent(SYNCED);
        assertThat(disk.allocatedBytes(disk.root())).isEqualTo(4 * BLOCK);
    }

    @Test
    void changesMadeByPathAreUnsyncedUntilSyncedThroughTheDisk() throws IOException {
        Path synced = Files.write(disk.root().resolve("synced"), LATER);
        disk.sync(synced);
        disk.syncDirectory(disk.root());
        Files.write(disk.root().resolve("unsynced"), LATER);
        Files.delete(file);

        disk.restartAfterKill();
        assertThat(disk.list(disk.root())).containsExactly("synced", "unsynced");
        disk.restartWithOnlyWhatWasSynced();

        assertThat(disk.list(disk.root())).containsExactly("file", "synced");
        assertThat(synced).hasBinaryContent(LATER);
        assertThat(file).hasBinaryContent(SYNCED);
    }

    @Test
    void aFailedSyncLosesItsPagesThoughTheNextSucceeds() throws IOException {
        append(LATER);
        disk.on(Operation.SYNC).times(1).fail();
        assertThatThrownBy(() -> disk.sync(file)).isInstanceOf(IOException.class);
        disk.sync(file);
        assertThat(Files.readAllBytes(file)).endsWith(LATER);

        disk.settle();

        assertThat(file).hasBinaryContent(Arrays.copyOf(SYNCED, SYNCED.length + LATER.length));
    }

    @Test
    void pagesWrittenAgainAfterAFailedSyncSurvive() throws IOException {
        append(LATER);
        disk.on(Operation.SYNC).times(1).fail();
        assertThatThrownBy(() -> disk.sync(file)).isInstanceOf(IOException.class);
        try (DiskFile open = disk.open(file, Access.WRITE)) {
            open.write(ByteBuffer.wrap(LATER), SYNCED.length);
            open.sync();
        }

        disk.restartWithOnlyWhatWasSynced();

        assertThat(Files.readAllBytes(file)).startsWith(SYNCED).endsWith(LATER);
    }

    @Test
    void everyCallFailsFromTheChosenChangeOn() throws IOException {
        disk.stopAfter(1);
        disk.sync(file);

        assertThatThrownBy(() -> disk.delete(file)).hasMessageContaining("stopped");
        assertThatThrownBy(() -> disk.status(file)).hasMessageContaining("stopped");
        assertThat(file).exists();
    }

    @Test
    void aFullVolumeTakesWhatFitsAndGetsSpaceBackFromDeletions() throws IOException {
        disk.setCapacity(10 * BLOCK);
        disk.setForeignBytes(2 * BLOCK);

        assertThatThrownBy(() -> append(LATER)).hasMessage("No space left on device");
        assertThat(file).hasSize(8 * BLOCK);
        disk.delete(file);
        assertThat(disk.volume(disk.root()).usable()).isEqualTo(8 * BLOCK);
    }

    @Test
    void aFileLeftOpenFailsTheTest() throws IOException {
        disk.open(file, Access.READ);

        assertThatThrownBy(disk::close).isInstanceOf(AssertionError.class).hasMessageContaining(file.toString());
    }

    private void append(byte[] bytes) throws IOException {
        try (DiskFile open = disk.open(file, Access.WRITE)) {
            open.write(ByteBuffer.wrap(bytes), open.size());
        }
    }

    private static byte[] filled(int length, int value) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }
}
