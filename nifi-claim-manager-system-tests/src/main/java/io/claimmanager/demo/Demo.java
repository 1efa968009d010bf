package io.claimmanager.demo;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The entry point of {@code scripts/demo}. Exits with 0 if no FlowFile was lost or damaged on ours. */
public final class Demo {
    private static final Duration FLOW_TIME = Duration.ofSeconds(30);
    private static final int REQUESTS = 2000;

    private Demo() {}

    public static void main(String[] arguments) {
        AtomicBoolean exiting = new AtomicBoolean();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> exiting.set(true)));
        try {
            System.exit(run(List.of(arguments)) ? 0 : 1);
        } catch (RuntimeException e) {
            if (!exiting.get()) { // Ctrl-C takes the node away from under the demo, which is no failure
                System.err.println("The demo failed: " + e);
            }
            System.exit(1);
        }
    }

    private static boolean run(List<String> arguments) {
        return switch (String.join(" ", arguments)) {
            case "" -> new FlowDemo(System.out).run(FLOW_TIME);
            case "--keep" -> new FlowDemo(System.out).runAndKeep(FLOW_TIME);
            case "--power-cut" -> new PowerCutDemo(System.out).cutAfter(REQUESTS);
            default -> throw new IllegalArgumentException("Unknown arguments: " + arguments);
        };
    }
}
