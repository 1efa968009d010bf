package io.claimmanager.disk;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Linux's {@code fallocate}, which Java lacks. */
final class HolePunch {

    private static final int WRITE_ONLY_CLOSE_ON_EXEC = 0x80001;
    private static final int PUNCH_HOLE_KEEP_SIZE = 0x03;
    private static final int ENOSYS = 38;
    private static final int EOPNOTSUPP = 95;
    private static final @Nullable LibC LIBC = load();

    private HolePunch() {}

    static boolean punch(Path file, long offset, long length) throws IOException {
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

    private static @Nullable LibC load() {
        try {
            return Platform.isLinux() && Platform.is64Bit() ? Native.load(Platform.C_LIBRARY_NAME, LibC.class) : null;
        } catch (LinkageError e) {
            LoggerFactory.getLogger(HolePunch.class).warn("JNA did not load; is java.io.tmpdir mounted noexec?", e);
            return null;
        }
    }

    /** The calls used. */
    interface LibC extends Library {
        int open(String path, int flags) throws LastErrorException;

        int fallocate(int descriptor, int mode, long offset, long length) throws LastErrorException;

        int close(int descriptor);
    }
}
