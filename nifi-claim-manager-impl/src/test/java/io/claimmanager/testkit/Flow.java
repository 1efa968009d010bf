package io.claimmanager.testkit;

import static io.claimmanager.testkit.Fakes.always;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.nifi.connectable.Connectable;
import org.apache.nifi.connectable.ConnectableType;
import org.apache.nifi.connectable.Connection;
import org.apache.nifi.controller.FileSystemSwapManager;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.queue.StandardFlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileEventRepository;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryContext;
import org.apache.nifi.controller.repository.StandardCounterRepository;
import org.apache.nifi.controller.repository.StandardRepositoryContext;
import org.apache.nifi.controller.repository.SwapManagerInitializationContext;
import org.apache.nifi.events.EventReporter;
import org.apache.nifi.processor.DataUnit;
import org.apache.nifi.processor.FlowFileFilter;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.provenance.ProvenanceEventRepository;
import org.apache.nifi.provenance.StandardProvenanceEventRecord;

/** A node's queues, and the components around them. Provenance and status events go nowhere. */
final class Flow {

    private static final ProvenanceEventRepository PROVENANCE = Fakes.of(
            ProvenanceEventRepository.class,
            Map.of(
                    "eventBuilder", arguments -> new StandardProvenanceEventRecord.Builder(),
                    "registerEvent", always(null),
                    "registerEvents", always(null)));
    private static final FlowFileEventRepository EVENTS =
            Fakes.of(FlowFileEventRepository.class, Map.of("updateRepository", always(null)));

    private final Map<String, Connection> connections = new LinkedHashMap<>();
    private final Map<Relationship, Set<Connection>> routes = new ConcurrentHashMap<>();
    private final Map<List<String>, RepositoryContext> contexts = new ConcurrentHashMap<>();
    private final FileSystemSwapManager swapManager;
    private final TestNode node;

    Flow(TestNode node, List<String> queueNames, EventReporter reporter) {
        this.node = node;
        swapManager = new FileSystemSwapManager(node.properties());
        swapManager.initialize(Fakes.of(
                SwapManagerInitializationContext.class,
                Map.of(
                        "getFlowFileRepository", always(node.flowFiles()),
                        "getResourceClaimManager", always(node.claims()),
                        "getEventReporter", always(reporter))));
        int threshold = node.properties().getQueueSwapThreshold();
        for (String name : queueNames) {
            String id = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
            FlowFileQueue queue = new StandardFlowFileQueue(
                    id, node.flowFiles(), PROVENANCE, null, swapManager, reporter, threshold, "0 sec", 0, "0 B");
            connections.put(name, connection(queue));
        }
    }

    FileSystemSwapManager swapManager() {
        return swapManager;
    }

    FlowFileQueue queue(String name) {
        return connection(name).getFlowFileQueue();
    }

    Collection<FlowFileQueue> queues() {
        return connections.values().stream().map(Connection::getFlowFileQueue).toList();
    }

    RepositoryContext context(List<String> inputs) {
        return contexts.computeIfAbsent(inputs, this::newContext);
    }

    private RepositoryContext newContext(List<String> inputs) {
        Connectable component = Fakes.of(
                Connectable.class,
                Map.ofEntries(
                        Map.entry("getIdentifier", always("component")),
                        Map.entry("getName", always("component")),
                        Map.entry("getComponentType", always("Test")),
                        Map.entry("getConnectableType", always(ConnectableType.FUNNEL)),
                        Map.entry("getIncomingConnections", always(connections(inputs))),
                        Map.entry("getConnections", call -> call == null ? Set.of() : route((Relationship) call[0])),
                        Map.entry(
                                "isAutoTerminated",
                                call -> route((Relationship) call[0]).isEmpty()),
                        Map.entry("isRelationshipRetried", always(false)),
                        Map.entry("isLossTolerant", always(false)),
                        Map.entry("getPenalizationPeriod", always(0L)),
                        Map.entry("getMaxBackoffPeriod", always("10 mins"))));
        long appendable = DataUnit.parseDataSize(node.properties().getMaxAppendableClaimSize(), DataUnit.B)
                .longValue();
        return new StandardRepositoryContext(
                component,
                new AtomicLong(),
                node.content(),
                node.flowFiles(),
                EVENTS,
                new StandardCounterRepository(),
                PROVENANCE,
                null,
                appendable);
    }

    private Set<Connection> route(Relationship relationship) {
        return routes.computeIfAbsent(relationship, key -> {
            String[] words = key.getName().split("\n");
            return new LinkedHashSet<>(connections(Arrays.asList(words).subList(1, words.length)));
        });
    }

    /** Returns a relationship whose name lists its queues, so that it is valid on any node. */
    static Relationship relationship(String... queues) {
        return new Relationship.Builder()
                .name("to\n" + String.join("\n", queues))
                .build();
    }

    private List<Connection> connections(List<String> names) {
        return names.stream().map(this::connection).toList();
    }

    private Connection connection(String name) {
        Connection connection = connections.get(name);
        if (connection == null) {
            throw new IllegalArgumentException("No queue is called " + name + ", only " + connections.keySet());
        }
        return connection;
    }

    @SuppressWarnings("unchecked")
    private static Connection connection(FlowFileQueue queue) {
        return Fakes.of(
                Connection.class,
                Map.of(
                        "getIdentifier", always(queue.getIdentifier()),
                        "getFlowFileQueue", always(queue),
                        "lock", always(null),
                        "unlock", always(null),
                        "poll",
                                call -> call.length == 1
                                        ? queue.poll((Set<FlowFileRecord>) call[0])
                                        : queue.poll((FlowFileFilter) call[0], (Set<FlowFileRecord>) call[1])));
    }
}
