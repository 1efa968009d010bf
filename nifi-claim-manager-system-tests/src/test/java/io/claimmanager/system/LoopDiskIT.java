package io.claimmanager.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.harness.Command;
import io.claimmanager.harness.LoopDisk;
import io.claimmanager.harness.LoopDisk.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The power-cut tests mean something only if a cut really loses data, and are safe only if it hits nothing else. */
@ExtendWith(NeedsLoopDisks.class)
class LoopDiskIT {
    @Test
    void aCutLosesWhatWasNotSyncedAndKeepsWhatWas() throws IOException {
        try (LoopDisk disk = LoopDisk.create(Format.EXT4, 64)) {
            Path synced = Files.writeString(disk.path().resolve("synced"), "kept");
            disk.sync();
            Path unsynced = Files.writeString(disk.path().resolve("unsynced"), "lost");

            disk.cut();
            disk.remount();

            assertThat(synced).hasContent("kept");
            assertThat(unsynced.toFile().length()).isZero();
        }
    }

    /** The stranger is another scratch disk, so that a broken guard could do no harm. */
    @Test
    void aCutIsRefusedWhenAnotherDiskIsMountedInItsPlace() throws IOException {
        try (LoopDisk disk = LoopDisk.create(Format.EXT4, 64);
                LoopDisk stranger = LoopDisk.create(Format.EXT4, 64)) {
            Command.run("mount", "--bind", stranger.path(), disk.path());
            try {
                assertThatThrownBy(disk::cut).hasMessageContaining("Nothing was cut");
            } finally {
                Command.run("umount", disk.path());
            }

            assertThat(Files.writeString(stranger.path().resolve("file"), "alive"))
                    .hasContent("alive");
        }
    }
}
