package io.claimmanager.journal;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import java.io.IOException;
import java.util.List;

/** Lets recovery record, in a journal that is not open, that all of it has been made durable. */
public final class Watermark {

    private Watermark() {}

    /** Appends the transaction after {@code last}, durably, and returns its id. */
    public static long append(JournalDirectory journals, long name, long last) throws IOException {
        FrameBuffer frame = Frame.empty();
        Frame.seal(frame, last + 1, new Notes(last, null, List.of()), new FrameBuffer());
        try (DiskFile file = journals.disk().open(journals.journal(name), Disk.Access.WRITE)) {
            file.write(frame.from(0), file.size());
            file.sync();
        }
        return last + 1;
    }
}
