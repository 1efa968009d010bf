package io.claimmanager.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The JDK and the options that a node runs with. */
public record Jvm(Path javaHome, List<String> options) {
    /** NiFi's shipped heap and the JVM's own choice of compiler and collector: for measuring. */
    public static Jvm shipped() {
        return new Jvm(Path.of(System.getProperty("java.home")), List.of("-Xms1g", "-Xmx1g"));
    }

    /** Boots on the least CPU, and runs slower once warm: for tests. */
    public static Jvm quick() {
        return shipped().with("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    }

    public Jvm with(String... more) {
        return new Jvm(
                javaHome, Stream.concat(options.stream(), Stream.of(more)).toList());
    }

    public Jvm on(Path otherJavaHome) {
        return new Jvm(otherJavaHome, options);
    }
}
