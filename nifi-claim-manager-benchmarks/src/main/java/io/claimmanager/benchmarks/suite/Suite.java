package io.claimmanager.benchmarks.suite;

import io.claimmanager.benchmarks.run.Arena;
import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.benchmarks.run.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the suites share: checking the command line, an arena, and the paragraph on the machine. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
abstract class Suite implements Callable<Integer> {

    @Mixin
    final Options options = new Options();

    @Spec
    private CommandSpec command;

    /** Returns the names that {@code --rows} chooses from. */
    abstract List<String> rows();

    /** Measures, and prints the tables. */
    abstract void run(Arena arena) throws IOException;

    @Override
    public final Integer call() throws IOException {
        for (OptionSpec option : command.options()) {
            Object value = option.getValue();
            for (Object each : value instanceof List<?> list ? list : Collections.singleton(value)) {
                require(
                        !(each instanceof Number number) || number.doubleValue() > 0,
                        option.longestName() + " must be above zero.");
            }
        }
        require(Files.isDirectory(options.directory()), options.directory() + " is not a directory.");
        require(rows().stream().anyMatch(options::wants), "--rows matches none of " + rows() + ".");
        try (Arena arena = new Arena(options)) {
            String machine = Machine.describe() + " " + Machine.describeDisk(arena.scratch());
            run(arena);
            System.out.println(options.describe() + "\n\n" + machine);
        }
        return 0;
    }

    static Duration seconds(double seconds) {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }

    /** Says how to read a table's figures. */
    static String method(int rounds) {
        return rounds == 1
                ? " Each contender has one turn."
                : " Contenders take turns. Figures are medians of " + rounds + " rounds, with any range in brackets.";
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), otherwise);
        }
    }
}
