package io.claimmanager.benchmarks.run;

import io.claimmanager.config.Durability;
import io.claimmanager.config.Settings;
import io.claimmanager.harness.Repositories;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A way to set up a node: the lines of nifi.properties that differ from what NiFi ships. */
public enum Contender {
    INGEST(Durability.INGEST),
    EVERY_COMMIT(Durability.EVERY_COMMIT),
    PERIODIC(Durability.PERIODIC),
    SHIPPED("shipped", false, "50 KB"),
    SHIPPED_8MB("shipped with 8 MB claims", false, "8 MB"),
    SYNC("always.sync", true, "50 KB"),
    SYNC_8MB("always.sync with 8 MB claims", true, "8 MB");

    private final String title;
    private final Repositories repositories;

    @SuppressWarnings("ImmutableEnumChecker") // made by Map.of
    private final Map<String, String> settings;

    Contender(Durability durability) {
        this.title = durability.value();
        this.repositories = Repositories.OURS;
        this.settings = Map.of(Settings.DURABILITY, durability.value());
    }

    Contender(String title, boolean alwaysSync, String appendable) {
        this.title = title;
        this.repositories = Repositories.STOCK;
        this.settings = Map.of(
                "nifi.flowfile.repository.always.sync",
                String.valueOf(alwaysSync),
                "nifi.content.repository.always.sync",
                String.valueOf(alwaysSync),
                Repositories.APPENDABLE_SIZE,
                appendable);
    }

    public String title() {
        return title;
    }

    /** Returns the title, with whose repositories these are. */
    public String fullTitle() {
        return (isOurs() ? "Ours, " : "Stock, ") + title;
    }

    public Repositories repositories() {
        return repositories;
    }

    public boolean isOurs() {
        return repositories == Repositories.OURS;
    }

    /** Returns the setup of the same repositories in which no commit waits for a sync. */
    public Contender unsynced() {
        return isOurs() ? PERIODIC : SHIPPED;
    }

    /** Returns the same stock setup with claims as large as ours. */
    public Contender tuned() {
        return switch (this) {
            case SHIPPED -> SHIPPED_8MB;
            case SYNC -> SYNC_8MB;
            default -> this;
        };
    }

    Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>(repositories.properties());
        properties.putAll(settings);
        return properties;
    }

    /** Returns the name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
