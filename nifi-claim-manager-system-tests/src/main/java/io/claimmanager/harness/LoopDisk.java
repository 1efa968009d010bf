package io.claimmanager.harness;

import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import com.sun.jna.ptr.IntByReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/**
 * A scratch file system on a loop device, whose power can be cut. Linux and root only.
 *
 * <p>A cut is the shutdown request of ext4 and XFS with no log flush: whatever has not reached the device is lost, and
 * every later operation fails. That request would stop any file system, so it is sent only to a descriptor that is
 * proven to be on a loop device backed by this disk's own image.
 */
public final class LoopDisk implements AutoCloseable {
    /** The file systems that have the shutdown request. */
    public enum Format {
        EXT4,
        XFS
    }

    private static final NativeLong SHUTDOWN = new NativeLong(0x8004587DL, true);
    private static final int WITHOUT_LOG_FLUSH = 2;
    private static final int READ_ONLY = 0;

    private final Path directory;
    private final Path image;
    private final Path mount;
    private final AtExit cleanUp = new AtExit(this::discard);

    private LoopDisk(Path directory) {
        this.directory = directory;
        this.image = directory.resolve("disk.img");
        this.mount = directory.resolve("mnt");
    }

    /** Why this process cannot make loop disks, if it cannot. */
    public static Optional<String> obstacle() {
        if (!Platform.isLinux()) {
            return Optional.of("Power cuts need Linux.");
        }
        if (LibC.INSTANCE.geteuid() != 0) {
            return Optional.of("Power cuts need root, to mount a scratch disk.");
        }
        return Files.exists(Path.of("/dev/loop-control"))
                ? Optional.empty()
                : Optional.of("Power cuts need loop devices, and /dev/loop-control is missing.");
    }

    /** Makes and mounts a disk in a new temporary directory. The image is sparse. */
    public static LoopDisk create(Format format, int megabytes) {
        LoopDisk disk = new LoopDisk(
                Unchecked.get(() -> Files.createTempDirectory("loop-disk-").toRealPath()));
        try {
            Unchecked.run(() -> Files.createDirectory(disk.mount));
            Command.run("truncate", "--size", megabytes + "M", disk.image);
            Command.run("mkfs." + format.name().toLowerCase(Locale.ROOT), "-q", disk.image);
            disk.mount();
            return disk;
        } catch (RuntimeException e) {
            disk.close();
            throw e;
        }
    }

    /** The mount point. */
    public Path path() {
        return mount;
    }

    /** Puts everything written so far on the device. */
    public void sync() {
        Command.run("sync", "--file-system", mount);
    }

    public void cut() {
        int descriptor = LibC.INSTANCE.open(mount.toString(), READ_ONLY);
        try {
            if (!isOnImage(Path.of("/proc/self/fd/" + descriptor))) {
                throw new IllegalStateException(mount + " is not a loop mount of " + image + ". Nothing was cut.");
            }
            LibC.INSTANCE.ioctl(descriptor, SHUTDOWN, new IntByReference(WITHOUT_LOG_FLUSH));
        } finally {
            LibC.INSTANCE.close(descriptor);
        }
    }

    /** Brings the disk back as a reboot would. Every process that used it must have ended. */
    public void remount() {
        Command.run("umount", mount);
        mount();
    }

    @Override
    public void close() {
        cleanUp.close();
    }

    private void mount() {
        Command.run("mount", "-o", "loop", image, mount);
    }

    private void discard() {
        if (Files.exists(mount) && isOnImage(mount)) {
            Command.run("umount", "--lazy", mount);
        }
        FileTree.delete(directory);
    }

    private boolean isOnImage(Path path) {
        return Unchecked.get(() -> {
            long device = (Long) Files.getAttribute(path, "unix:dev");
            long major = (device >>> 8) & 0xfff;
            long minor = (device & 0xff) | ((device >>> 12) & 0xfff00);
            Path backing = Path.of("/sys/dev/block/" + major + ":" + minor, "loop", "backing_file");
            return Files.exists(backing) && Files.readString(backing).strip().equals(image.toString());
        });
    }
}
