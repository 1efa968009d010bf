package io.claimmanager.benchmarks.run;

import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;

/** One measurement of one contender. It is sent to that contender's JVM, and run there. */
public interface Trial extends Serializable {

    /**
     * Returns readings by name.
     *
     * @param node the contender's settings, on empty directories
     */
    Map<String, Double> run(TestNode.Builder node) throws IOException, InterruptedException;
}
