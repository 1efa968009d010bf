package io.claimmanager.monitor;

import io.claimmanager.status.NodeStatus;
import java.io.Closeable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The running nodes of this process. */
public final class Monitoring {

    private static final List<NodeStatus> NODES = new CopyOnWriteArrayList<>();

    private Monitoring() {}

    /** Shows a node until the result is closed. */
    public static Closeable register(NodeStatus node) {
        NODES.add(node);
        return () -> NODES.remove(node);
    }
}
