package io.claimmanager.journal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * A file that the journal deletes when its volume is full, whoever filled it. The space lets the flow drain and the
 * barrier record that, which is what frees content.
 */
public final class Ballast {

    private static final long LARGEST = 16 << 20;
    private static final int CHUNK = 64 * 1024;

    private final Disk disk;
    private final Settings settings;
    private final Path file;

    @GuardedBy("this")
    private boolean laid;

    public Ballast(Disk disk, Settings settings) {
        this.disk = disk;
        this.settings = settings;
        this.file = file(settings.flowFileDirectory());
    }

    public static Path file(Path flowFileDirectory) {
        return flowFileDirectory.resolve("claim-manager.reserve");
    }

    /** The background step: writes the file if it is missing and the volume has room again. */
    public int step() throws IOException {
        if (isLaid()) {
            return 0;
        }
        Disk.Volume volume = disk.volume(settings.flowFileDirectory());
        long reserve = settings.reserve(volume.capacity());
        long size = Math.min(LARGEST, reserve / 4) / CHUNK * CHUNK;
        Disk.Status status = disk.status(file);
        if (size > 0 && (status == null || status.size() != size)) {
            if (volume.usable() < reserve + size) {
                return 0;
            }
            write(size);
        }
        synchronized (this) {
            laid = true;
        }
        return 0;
    }

    /** Gives recovery the room that it needs on a volume that has filled up. */
    public void dropIfShort() throws IOException {
        Disk.Volume volume = disk.volume(settings.flowFileDirectory());
        if (volume.usable() < settings.reserve(volume.capacity()) / 2) {
            drop();
        }
    }

    /** Returns true if that freed some space. */
    synchronized boolean drop() throws IOException {
        laid = false;
        return disk.delete(file);
    }

    private synchronized boolean isLaid() {
        return laid;
    }

    private void write(long size) throws IOException {
        byte[] noise = new byte[CHUNK];
        SplittableRandom random = new SplittableRandom();
        disk.delete(file);
        try (DiskFile out = disk.open(file, Disk.Access.CREATE)) {
            for (long at = 0; at < size; at += CHUNK) {
                random.nextBytes(noise); // zeros would take no space on a volume that compresses
                out.write(ByteBuffer.wrap(noise), at);
            }
        }
    }
}
