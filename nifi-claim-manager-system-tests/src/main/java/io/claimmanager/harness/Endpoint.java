package io.claimmanager.harness;

import java.util.Map;

/** One end of a connection: a processor, a port or a funnel. {@code type} is NiFi's name for the kind. */
public interface Endpoint {
    String id();

    String groupId();

    String type();

    default Map<String, String> reference() {
        return Map.of("id", id(), "groupId", groupId(), "type", type());
    }

    /** A port or a funnel. */
    record Plain(String id, String groupId, String type) implements Endpoint {}
}
