package io.claimmanager.crash;

import java.util.Map;
import java.util.TreeMap;

/** Counts what simulations did, so that a test can tell that they reached what they claim to cover. */
final class Tally {

    static final String POWER_CUTS = "power cuts";

    private final Map<String, Long> counts = new TreeMap<>();

    synchronized void add(String what, long amount) {
        counts.merge(what, amount, Long::sum);
    }

    synchronized long of(String what) {
        return counts.getOrDefault(what, 0L);
    }

    @Override
    public synchronized String toString() {
        return counts.toString();
    }
}
