package io.claimmanager.demo;

import io.claimmanager.harness.StartFailedException;
import java.time.Duration;
import java.util.List;

/** The entry point of {@code scripts/demo}. Exits with 0 if no FlowFile was lost or damaged on ours. */
public final class Demo {
    private static final Duration FLOW_TIME = Duration.ofSeconds(30);
    private static final int REQUESTS = 2000;

    private Demo() {}

    public static void main(String[] arguments) {
        try {
            System.exit(run(List.of(arguments)) ? 0 : 1);
        } catch (StartFailedException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static boolean run(List<String> arguments) {
        return switch (String.join(" ", arguments)) {
            case "" -> new FlowDemo(System.out).runFor(FLOW_TIME);
            case "--keep" -> new FlowDemo(System.out).runUntilStopped();
            case "--power-cut" -> new PowerCutDemo(System.out).cutAfter(REQUESTS);
            default -> throw new IllegalArgumentException("Unknown arguments: " + arguments);
        };
    }
}
