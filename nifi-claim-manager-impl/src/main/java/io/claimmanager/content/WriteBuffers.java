package io.claimmanager.content;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A bounded stock of direct buffers, which turn NiFi's 8 KB writes and its flush per FlowFile into large writes. */
final class WriteBuffers {

    static final int SIZE = 128 * 1024;

    private static final int MOST = 128;

    @GuardedBy("this")
    private final Deque<ByteBuffer> free = new ArrayDeque<>();

    @GuardedBy("this")
    private int made;

    /** Returns null when all are in use. */
    synchronized @Nullable ByteBuffer borrow() {
        if (free.isEmpty() && made < MOST) {
            made++;
            return ByteBuffer.allocateDirect(SIZE);
        }
        return free.pollFirst();
    }

    synchronized void giveBack(ByteBuffer buffer) {
        free.addFirst(buffer.clear());
    }
}
