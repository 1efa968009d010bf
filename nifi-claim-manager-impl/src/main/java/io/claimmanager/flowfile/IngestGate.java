package io.claimmanager.flowfile;

import java.io.IOException;

/** Keeps new data out of the reserve, so that what is already queued can use it to drain. */
public interface IngestGate {

    /** Says, cheaply, whether a volume was below its reserve when last measured. */
    boolean isShort();

    /** Makes room if it can, and throws if a volume is still below its reserve. */
    void requireRoom() throws IOException;
}
