package io.claimmanager.harness;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/**
 * Two nodes. The first runs ZooKeeper and coordinates, so the second is the one to stop, kill or offload.
 *
 * <p>NiFi's cluster protocol binds every address, and ZooKeeper's port is fixed. Make the homes, and make and use the
 * cluster, inside {@link Loopback#isolated}.
 */
public final class Cluster implements AutoCloseable {
    private static final int ZOOKEEPER_PORT = 2181;
    private static final String STATE_PROVIDERS = "cluster-state-management.xml";

    /** A busy machine must not look like a lost node. */
    private static final String PATIENCE = "60 secs";

    private final NiFiNode first;
    private final NiFiNode second;

    public Cluster(NiFiHome firstHome, NiFiHome secondHome) {
        String key = UUID.randomUUID().toString();
        first = new NiFiNode(withZooKeeper(clustered(firstHome, key)));
        second = new NiFiNode(clustered(secondHome, key));
    }

    /** Returns once both nodes are connected. */
    public Cluster start() {
        first.start();
        awaitStatus(first, "CONNECTED");
        startSecond();
        return this;
    }

    /** Starts the second node, or starts it again, and returns once it has joined. */
    public void startSecond() {
        second.start();
        Wait.until(
                "the second node has the cluster's flow",
                () -> second.api()
                        .get("/flow/cluster/summary")
                        .at("/clusterSummary/connectedToCluster")
                        .asBoolean());
        awaitStatus(second, "CONNECTED");
    }

    /** Disconnects the second node, and returns once it has handed all its FlowFiles to the first. */
    public void offloadSecond() {
        request(second, "DISCONNECTING");
        awaitStatus(second, "DISCONNECTED");
        request(second, "OFFLOADING");
        awaitStatus(second, "OFFLOADED");
    }

    public NiFiNode first() {
        return first;
    }

    public NiFiNode second() {
        return second;
    }

    public List<NiFiNode> nodes() {
        return List.of(first, second);
    }

    @Override
    public void close() {
        nodes().forEach(NiFiNode::close);
    }

    private void request(NiFiNode node, String status) {
        String id = describe(node).path("nodeId").asString();
        first.api().put("/controller/cluster/nodes/" + id, Map.of("node", Map.of("nodeId", id, "status", status)));
    }

    private void awaitStatus(NiFiNode node, String status) {
        Wait.until("the node is " + status, () -> status(node), status::equals);
    }

    private String status(NiFiNode node) {
        try {
            return describe(node).path("status").asString();
        } catch (RestClient.RefusedException noCoordinatorYet) {
            return noCoordinatorYet.toString();
        }
    }

    /** What the coordinator knows of a node, which is nothing before it has asked to join. */
    private JsonNode describe(NiFiNode node) {
        JsonNode members = first.api().get("/controller/cluster").at("/cluster/nodes");
        for (JsonNode member : members) {
            if (member.path("apiPort").asInt() == node.ui().getPort()) {
                return member;
            }
        }
        return members.path(-1);
    }

    private static NiFiHome clustered(NiFiHome home, String key) {
        Unchecked.run(() -> {
            try (InputStream in = requireNonNull(Cluster.class.getResourceAsStream(STATE_PROVIDERS))) {
                Files.copy(in, home.resolve("conf").resolve(STATE_PROVIDERS));
            }
        });
        return home.set("nifi.sensitive.props.key", key)
                .set("nifi.state.management.configuration.file", "./conf/" + STATE_PROVIDERS)
                .set("nifi.state.management.provider.cluster", "cluster-provider")
                .set("nifi.zookeeper.connect.string", Loopback.HOST + ":" + ZOOKEEPER_PORT)
                .set("nifi.zookeeper.connect.timeout", PATIENCE)
                .set("nifi.zookeeper.session.timeout", PATIENCE)
                .set("nifi.cluster.is.node", true)
                .set("nifi.cluster.protocol.is.secure", false)
                .set("nifi.cluster.protocol.heartbeat.interval", "1 sec")
                .set("nifi.cluster.protocol.heartbeat.missable.max", 120)
                .set("nifi.cluster.node.address", Loopback.HOST)
                .set("nifi.cluster.node.protocol.port", Loopback.freePort())
                .set("nifi.cluster.node.connection.timeout", PATIENCE)
                .set("nifi.cluster.node.read.timeout", PATIENCE)
                .set("nifi.cluster.flow.election.max.candidates", 1)
                .set("nifi.cluster.load.balance.host", Loopback.HOST)
                .set("nifi.cluster.load.balance.port", Loopback.freePort());
    }

    private static NiFiHome withZooKeeper(NiFiHome home) {
        List<String> settings = List.of(
                "clientPortAddress=" + Loopback.HOST,
                "clientPort=" + ZOOKEEPER_PORT,
                "dataDir=" + home.directory("state/zookeeper"),
                "tickTime=3000");
        Unchecked.run(() -> Files.write(home.resolve("conf/zookeeper.properties"), settings));
        return home.set("nifi.state.management.embedded.zookeeper.start", true)
                .set("nifi.state.management.embedded.zookeeper.properties", "./conf/zookeeper.properties");
    }
}
