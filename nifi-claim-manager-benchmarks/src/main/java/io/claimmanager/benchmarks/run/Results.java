package io.claimmanager.benchmarks.run;

import io.claimmanager.benchmarks.report.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each contender's readings, round by round. */
public final class Results {

    private record Key(Contender contender, String reading) {}

    private final Map<Key, List<Double>> values = new HashMap<>();

    void add(Contender contender, Map<String, Double> readings) {
        readings.forEach((name, value) -> values.computeIfAbsent(new Key(contender, name), first -> new ArrayList<>())
                .add(value));
    }

    /** Returns an empty series for a contender that was left out. */
    public Series of(Contender contender, String reading) {
        return new Series(List.copyOf(values.getOrDefault(new Key(contender, reading), List.of())));
    }
}
