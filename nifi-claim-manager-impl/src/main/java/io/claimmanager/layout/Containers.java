package io.claimmanager.layout;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The configured containers, by name. */
public final class Containers {

    private final Map<String, Container> byName = new LinkedHashMap<>();

    public Containers(Settings settings, Disk disk) {
        settings.containers().forEach((name, root) -> byName.put(name, new Container(name, root, disk)));
    }

    public Collection<Container> all() {
        return byName.values();
    }

    public Set<String> names() {
        return Set.copyOf(byName.keySet());
    }

    public @Nullable Container find(String name) {
        return byName.get(name);
    }

    public Container get(String name) {
        Container container = byName.get(name);
        if (container == null) {
            throw new IllegalArgumentException("There is no content container named " + name);
        }
        return container;
    }
}
