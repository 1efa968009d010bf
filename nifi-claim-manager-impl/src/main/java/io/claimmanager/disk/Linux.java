package io.claimmanager.disk;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The file calls of Linux that Java lacks. */
final class Linux {

    private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;
    private static final int WRITE_ONLY_CLOSE_ON_EXEC = 0x80001;
    private static final int PUNCH_HOLE_KEEP_SIZE = 0x03;
    private static final int DONT_NEED = 4;
    private static final int ENOSYS = 38;
    private static final int EOPNOTSUPP = 95;
    private static final @Nullable LibC LIBC = load();

    private Linux() {}

    static boolean punchHole(Path file, long offset, long length) throws IOException {
        if (LIBC == null) {
            return false;
        }
        try {
            int descriptor = LIBC.open(file.toString(), WRITE_ONLY_CLOSE_ON_EXEC);
            try {
                LIBC.fallocate(descriptor, PUNCH_HOLE_KEEP_SIZE, offset, length);
            } finally {
                LIBC.close(descriptor);
            }
            return true;
        } catch (LastErrorException e) {
            if (e.getErrorCode() == EOPNOTSUPP || e.getErrorCode() == ENOSYS) {
                return false;
            }
            throw new IOException("Cannot give back part of " + file + ": " + e.getMessage(), e);
        }
    }

    static void uncache(Path file) {
        if (LIBC == null) {
            return;
        }
        try {
            int descriptor = LIBC.open(file.toString(), READ_ONLY_CLOSE_ON_EXEC);
            LIBC.posix_fadvise(descriptor, 0, 0, DONT_NEED);
            LIBC.close(descriptor);
        } catch (LastErrorException gone) {
            // it was only advice
        }
    }

    private static @Nullable LibC load() {
        try {
            return Platform.isLinux() && Platform.is64Bit() ? Native.load(Platform.C_LIBRARY_NAME, LibC.class) : null;
        } catch (LinkageError e) {
            LoggerFactory.getLogger(Linux.class).warn("JNA did not load; is java.io.tmpdir mounted noexec?", e);
            return null;
        }
    }

    /** The calls used. */
    interface LibC extends Library {
        int open(String path, int flags) throws LastErrorException;

        int fallocate(int descriptor, int mode, long offset, long length) throws LastErrorException;

        int posix_fadvise(int descriptor, long offset, long length, int advice);

        int close(int descriptor);
    }
}
