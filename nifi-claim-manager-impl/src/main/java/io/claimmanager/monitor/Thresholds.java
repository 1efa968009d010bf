package io.claimmanager.monitor;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.Validator;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.processor.DataUnit;
import org.apache.nifi.processor.util.StandardValidators;

/** The reporting task's properties, and their values. */
record Thresholds(int connectionsNamed, int volumePercent, long connectionBytes, long deadBytes, Duration barrier) {

    private static final Pattern PERCENTAGE = Pattern.compile("\\s*(100|[1-9][0-9]?)\\s*%\\s*");

    static final PropertyDescriptor CONNECTIONS_NAMED = property(
            "Connections to Name",
            "How many connections a report or bulletin names, largest first.",
            "3",
            StandardValidators.POSITIVE_INTEGER_VALIDATOR);

    static final PropertyDescriptor VOLUME = property(
            "Volume Usage Threshold",
            "How full a content volume may get before a bulletin is raised. The container's archive is not counted,"
                    + " because it gives way to new data.",
            "80%",
            (subject, input, context) -> new ValidationResult.Builder()
                    .subject(subject)
                    .input(input)
                    .valid(PERCENTAGE.matcher(input).matches())
                    .explanation("it must be a whole percentage from 1% to 100%, such as 80%")
                    .build());

    static final PropertyDescriptor CONNECTION = property(
            "Connection Size Threshold",
            "How much disk one connection may hold before a bulletin is raised. Swapped-out FlowFiles count too.",
            "10 GB",
            StandardValidators.createDataSizeBoundsValidator(1, Long.MAX_VALUE));

    static final PropertyDescriptor DEAD = property(
            "Dead Content Threshold",
            "How much dropped content may stay on disk before a bulletin is raised. It applies in each container"
                    + " to what waits to be deleted, and to what shares files with live content. The archive is not"
                    + " counted.",
            "5 GB",
            StandardValidators.createDataSizeBoundsValidator(1, Long.MAX_VALUE));

    static final PropertyDescriptor BARRIER = property(
            "Sync Time Threshold",
            "How long a sync to disk may take before a bulletin is raised, as the average since the task last ran."
                    + " Commits that bring data in wait for these syncs.",
            "1 sec",
            StandardValidators.TIME_PERIOD_VALIDATOR);

    static final List<PropertyDescriptor> PROPERTIES = List.of(CONNECTIONS_NAMED, VOLUME, CONNECTION, DEAD, BARRIER);

    static Thresholds from(PropertyContext context) {
        return new Thresholds(
                context.getProperty(CONNECTIONS_NAMED).asInteger(),
                Integer.parseInt(PERCENTAGE
                        .matcher(context.getProperty(VOLUME).getValue())
                        .replaceFirst("$1")),
                context.getProperty(CONNECTION).asDataSize(DataUnit.B).longValue(),
                context.getProperty(DEAD).asDataSize(DataUnit.B).longValue(),
                Duration.ofNanos(context.getProperty(BARRIER).asTimePeriod(TimeUnit.NANOSECONDS)));
    }

    private static PropertyDescriptor property(String name, String description, String initial, Validator validator) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .description(description)
                .required(true)
                .defaultValue(initial)
                .addValidator(validator)
                .build();
    }
}
