package io.claimmanager;

import io.claimmanager.config.Settings;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.jspecify.annotations.Nullable;

/** How the two repositories find each other: NiFi gives both the same manager, the FlowFile repository first. */
final class Nodes {

    private static final Map<ResourceClaimManager, Node> OPEN = Collections.synchronizedMap(new IdentityHashMap<>());

    private Nodes() {}

    static Node open(Settings settings, Environment environment, ResourceClaimManager host) throws IOException {
        Node node = Node.open(settings, environment, host);
        OPEN.put(host, node);
        return node;
    }

    static Node find(ResourceClaimManager host) {
        Node node = OPEN.get(host);
        if (node == null) {
            throw new IllegalStateException(Settings.CONTENT_REPOSITORY + " needs " + Settings.FLOWFILE_REPOSITORY
                    + " to have been initialised first, with the same ResourceClaimManager");
        }
        return node;
    }

    static Node require(@Nullable Node node) {
        if (node == null) {
            throw new IllegalStateException("This repository has not been initialised");
        }
        return node;
    }

    /** Closes both repositories. NiFi has no more use for either once it closes one. */
    static void close(Node node) throws IOException {
        OPEN.values().remove(node);
        node.close();
    }
}
