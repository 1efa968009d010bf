package io.claimmanager.benchmarks.report;

import java.util.Collections;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** One value for each round. Two series combine round by round, so a ratio compares turns that ran close together. */
public record Series(List<Double> rounds) {

    static final String MISSING = "-";

    public Series over(Series other) {
        return combine(other, (mine, theirs) -> mine / theirs);
    }

    public Series minus(Series other) {
        return combine(other, (mine, theirs) -> mine - theirs);
    }

    public boolean isEmpty() {
        return rounds.isEmpty();
    }

    public double least() {
        return Collections.min(rounds);
    }

    public double most() {
        return Collections.max(rounds);
    }

    public double median() {
        List<Double> sorted = rounds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public String median(String unit) {
        return isEmpty() ? MISSING : Figures.of(median()) + unit;
    }

    /** Writes the median, and the range if there was more than one round. */
    public String spread(String unit) {
        return median(unit) + (rounds.size() < 2 ? "" : " (" + Figures.of(least()) + " to " + Figures.of(most()) + ")");
    }

    private Series combine(Series other, DoubleBinaryOperator operator) {
        return new Series(IntStream.range(0, Math.min(rounds.size(), other.rounds.size()))
                .mapToObj(round -> operator.applyAsDouble(rounds.get(round), other.rounds.get(round)))
                .toList());
    }
}
