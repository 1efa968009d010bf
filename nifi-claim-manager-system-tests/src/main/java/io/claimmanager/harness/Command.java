package io.claimmanager.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** Runs a program of the operating system, with no shell. */
public final class Command {
    private Command() {}

    /** Returns what the program printed, or throws with it if the program failed. */
    public static String run(Object... words) {
        List<String> command = Arrays.stream(words).map(String::valueOf).toList();
        return Unchecked.get(() -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IllegalStateException(String.join(" ", command) + " failed: " + output.strip());
            }
            return output;
        });
    }
}
