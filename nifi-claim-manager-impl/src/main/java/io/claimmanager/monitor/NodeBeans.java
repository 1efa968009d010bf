package io.claimmanager.monitor;

import io.claimmanager.status.NodeStatus;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's entries in an MBean server. The node takes the lowest free number, so in NiFi the names are always the
 * same, and several nodes in one process do not collide.
 */
final class NodeBeans implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(NodeBeans.class);
    private static final String DOMAIN = "io.claimmanager";

    private final MBeanServer server;
    private final List<ObjectName> names = new ArrayList<>();

    private NodeBeans(MBeanServer server) {
        this.server = server;
    }

    /** Never fails: a node runs on without its figures. */
    static NodeBeans register(MBeanServer server, NodeStatus node, InstantSource clock) {
        NodeBeans beans = new NodeBeans(server);
        RecentAccounts recent = new RecentAccounts(node, clock);
        try {
            int number = beans.addNode(new NodeBean(node, recent));
            for (String container : node.containerNames()) {
                beans.add(
                        new ContainerBean(container, recent),
                        "type=Container,node=" + number + ",name=" + ObjectName.quote(container));
            }
        } catch (JMException | RuntimeException e) {
            LOG.warn("The claim manager's figures are missing from JMX until a restart. The flow is not affected.", e);
        }
        return beans;
    }

    private int addNode(NodeBean bean) throws JMException {
        for (int number = 1; ; number++) {
            try {
                add(bean, "type=Node,node=" + number);
                return number;
            } catch (InstanceAlreadyExistsException e) {
                LOG.trace("Node number {} is taken", number);
            }
        }
    }

    private synchronized void add(DiskBean bean, String keys) throws JMException {
        ObjectName name = new ObjectName(DOMAIN + ":" + keys);
        server.registerMBean(bean, name);
        names.add(name);
    }

    /** Gives up the node's number last, so that its next owner finds the containers' names free. */
    @Override
    public synchronized void close() {
        while (!names.isEmpty()) {
            ObjectName name = names.removeLast();
            try {
                server.unregisterMBean(name);
            } catch (JMException e) {
                LOG.debug("{} was already removed", name, e);
            }
        }
    }
}
