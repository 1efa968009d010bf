package io.claimmanager.config;

import java.util.Locale;

/** Which commits wait for a barrier. */
public enum Durability {
    /** Those that could not be redone from what is already recorded. */
    INGEST,
    EVERY_COMMIT,
    /** None. */
    PERIODIC;

    /** Returns the value as it is written in nifi.properties. */
    public String value() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
