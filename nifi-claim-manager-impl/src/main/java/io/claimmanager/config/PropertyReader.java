package io.claimmanager.config;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.nifi.processor.DataUnit;
import org.apache.nifi.util.FormatUtils;
import org.apache.nifi.util.NiFiProperties;
import org.jspecify.annotations.Nullable;

/** Reads typed values with NiFi's own parsers. A blank value counts as unset; any other bad one is refused. */
final class PropertyReader {

    private static final Pattern PERCENTAGE = Pattern.compile("(\\d{1,2})\\s*%");

    /** Longer periods all mean "never", and would overflow as nanoseconds. */
    private static final long LONGEST_MILLIS = Duration.ofDays(36_500).toMillis();

    private final NiFiProperties properties;

    PropertyReader(NiFiProperties properties) {
        this.properties = properties;
    }

    String text(String key) {
        String value = properties.getProperty(key);
        return value == null ? "" : value.strip();
    }

    Optional<Boolean> flag(String key) {
        return parse(key, "Set it to true or false.", value -> switch (value.toLowerCase(Locale.ROOT)) {
            case "true" -> Boolean.TRUE;
            case "false" -> Boolean.FALSE;
            default -> null;
        });
    }

    Optional<Long> size(String key) {
        return parse(
                key,
                "Set it to a size with a unit, such as 8 MB or 1 GB.",
                value -> DataUnit.DATA_SIZE_PATTERN
                                .matcher(value.toUpperCase(Locale.ROOT))
                                .matches()
                        ? DataUnit.parseDataSize(value, DataUnit.B).longValue()
                        : null);
    }

    Optional<Duration> period(String key, Duration least) {
        String cure = "Set it to a period with a unit, such as 20 secs or 3 hours"
                + (least.isZero() ? "." : ", of at least " + least.toMillis() + " millis.");
        return parse(key, cure, value -> {
            long millis = Math.round(FormatUtils.getPreciseTimeDuration(value, TimeUnit.MILLISECONDS));
            return millis < least.toMillis() ? null : Duration.ofMillis(Math.min(millis, LONGEST_MILLIS));
        });
    }

    Optional<Double> share(String key) {
        return parse(key, "Set it to a percentage from 0% to 99%.", value -> {
            Matcher matcher = PERCENTAGE.matcher(value);
            return matcher.matches() ? Integer.parseInt(matcher.group(1)) / 100.0 : null;
        });
    }

    Optional<Integer> number(String key, int least, int most) {
        return parse(key, "Set it to a whole number from %d to %d.".formatted(least, most), value -> {
            int number = Integer.parseInt(value);
            return number >= least && number <= most ? number : null;
        });
    }

    /** Parses a value; the parser refuses one by returning null or throwing {@link IllegalArgumentException}. */
    <T> Optional<T> parse(String key, String cure, Function<String, @Nullable T> parser) {
        String value = text(key);
        if (value.isEmpty()) {
            return Optional.empty();
        }
        T parsed;
        try {
            parsed = parser.apply(value);
        } catch (IllegalArgumentException e) {
            throw invalid(key, cure);
        }
        if (parsed == null) {
            throw invalid(key, cure);
        }
        return Optional.of(parsed);
    }

    InvalidSettingException invalid(String key, String cure) {
        return new InvalidSettingException(key, text(key), cure);
    }
}
