package io.claimmanager.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SeriesTest {

    @Test
    void aRatioIsTheMedianOfEachRoundsRatio() {
        Series ours = new Series(List.of(10.0, 40.0, 90.0));
        Series stock = new Series(List.of(20.0, 10.0, 30.0));

        assertThat(ours.over(stock).spread("x")).isEqualTo("3x (0.5 to 4)");
    }

    @Test
    void anEvenNumberOfRoundsGivesTheMeanOfTheMiddleTwo() {
        assertThat(new Series(List.of(12_000.0, 12_690.0)).median("")).isEqualTo("12,300");
    }

    @Test
    void aContenderThatWasLeftOutGivesNoRatio() {
        assertThat(new Series(List.of(1.0)).over(new Series(List.of())).spread("x"))
                .isEqualTo("-");
    }
}
