package io.claimmanager.monitor;

import io.claimmanager.status.NodeStatus;
import java.io.Closeable;
import java.lang.management.ManagementFactory;
import java.time.InstantSource;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The running nodes of this process. It is static because NiFi gives a reporting task no way to its repositories. */
public final class Monitoring {

    private static final Deque<NodeStatus> NODES = new ConcurrentLinkedDeque<>();

    private Monitoring() {}

    /** Shows a node in JMX and to the reporting task, until the result is closed. */
    public static Closeable register(NodeStatus node) {
        NodeBeans beans = NodeBeans.register(ManagementFactory.getPlatformMBeanServer(), node, InstantSource.system());
        NODES.add(node);
        return () -> {
            NODES.remove(node);
            beans.close();
        };
    }

    /** Returns the node that started last. NiFi runs only one. */
    static Optional<NodeStatus> node() {
        return Optional.ofNullable(NODES.peekLast());
    }
}
