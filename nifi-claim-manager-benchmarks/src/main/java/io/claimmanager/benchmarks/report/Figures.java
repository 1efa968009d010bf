package io.claimmanager.benchmarks.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Writes numbers for people. */
public final class Figures {

    private static final MathContext PRECISION = new MathContext(3);

    private Figures() {}

    /** Rounds to three significant digits, which is more than any run repeats. */
    public static String of(double value) {
        if (!Double.isFinite(value)) {
            return Series.MISSING;
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(PRECISION).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    /** Writes a whole number of bytes, KB or MB. */
    public static String size(long bytes) {
        if (bytes % (1 << 20) == 0) {
            return (bytes >> 20) + " MB";
        }
        return bytes % (1 << 10) == 0 ? (bytes >> 10) + " KB" : bytes + " B";
    }
}
