package io.claimmanager.content;

import io.claimmanager.layout.Container;
import java.io.IOException;

/** One container's free space, as writers see it. */
public interface Room {

    Container container();

    /** Returns the length at which a segment here takes no further FlowFiles. */
    long segmentSize();

    /** Says, cheaply, whether the volume was below its reserve when last measured. */
    boolean isShort();

    /** Called before each write. It makes room, slows the caller if reclaiming lags, and throws if the disk is full. */
    void admit(long bytes) throws IOException;
}
