package io.claimmanager.content;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;

/** Bounds the descriptors open for writing: one session can keep any number of segments until it commits. */
final class WriteHandles {

    static final int MOST = 256;

    @GuardedBy("this")
    private final LinkedHashSet<Segment> open = new LinkedHashSet<>();

    private final Runnable finisher;

    /** The finisher is asked for at half the bound: it syncs side by side, where a writer would sync one by one. */
    WriteHandles(Runnable finisher) {
        this.finisher = finisher;
    }

    /** Makes the oldest segments that are not in a write sync and close their files, if too many are open. */
    void makeRoom() throws IOException {
        for (Segment oldest : excess()) {
            oldest.park();
        }
    }

    synchronized void opened(Segment segment) {
        open.add(segment);
        if (open.size() >= MOST / 2) {
            finisher.run();
        }
    }

    synchronized void closed(Segment segment) {
        open.remove(segment);
    }

    private synchronized List<Segment> excess() {
        return open.size() < MOST
                ? List.of()
                : open.stream().limit(open.size() - MOST + 1L).toList();
    }
}
