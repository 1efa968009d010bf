package io.claimmanager.benchmarks.suite;

import io.claimmanager.benchmarks.manager.ManagerComparison;
import io.claimmanager.benchmarks.run.Machine;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The manager alone, under JMH. */
@Command(name = "manager", description = "The claim manager alone against NiFi's, under JMH (2 minutes).")
public final class ManagerSuite implements Callable<Integer> {

    @Option(names = "--rounds", paramLabel = "N", description = "Turns for each contender.")
    int rounds = 3;

    @Option(names = "--no-build", description = "Use the last build.")
    boolean noBuild;

    @Override
    public Integer call() throws IOException, RunnerException {
        String machine = Machine.describe();
        ManagerComparison.main(new String[] {String.valueOf(rounds)});
        System.out.println("\n" + machine);
        return 0;
    }
}
