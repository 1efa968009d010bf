package io.claimmanager.benchmarks.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.claimmanager.harness.Jvm;
import io.claimmanager.harness.Unchecked;
import io.claimmanager.testkit.TestNode;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A child JVM that runs trials, one at a time. Ours and stock each have one, so that neither shapes the other's
 * compiled code or heap, and each stays warm between its turns. Trials go in on standard input. Readings come back as
 * marked lines, since a JVM option can make the JVM itself print.
 */
public final class Fork implements AutoCloseable {

    private static final String READING = "reading\t";
    private static final String DONE = "trial done";

    private record Request(Trial trial, String home, Map<String, String> properties) implements Serializable {}

    private final Process process;
    private final ObjectOutputStream requests;
    private final BufferedReader replies;

    Fork(Jvm jvm) {
        List<String> command = new ArrayList<>();
        command.add(jvm.javaHome().resolve("bin/java").toString());
        command.addAll(jvm.options());
        command.addAll(List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-Dlogback.configurationFile=io/claimmanager/benchmarks/logback.xml",
                "-classpath",
                System.getProperty("java.class.path"),
                Fork.class.getName()));
        process = Unchecked.get(new ProcessBuilder(command).redirectError(Redirect.INHERIT)::start);
        requests = Unchecked.get(() -> new ObjectOutputStream(process.getOutputStream()));
        replies = process.inputReader(UTF_8);
    }

    Map<String, Double> run(Trial trial, Path home, Map<String, String> properties) throws IOException {
        requests.writeObject(new Request(trial, home.toString(), properties));
        requests.reset();
        requests.flush();
        Map<String, Double> readings = new LinkedHashMap<>();
        for (String line = replies.readLine(); !DONE.equals(line); line = replies.readLine()) {
            if (line == null) {
                throw new EOFException("The contender's JVM ended in " + trial + ". Its error is above.");
            } else if (line.startsWith(READING)) {
                String[] fields = line.split("\t", -1);
                readings.put(fields[1], Double.valueOf(fields[2]));
            } else {
                System.err.println(line);
            }
        }
        return readings;
    }

    /** Ends the JVM in good order, so that a flight recording is written. */
    @Override
    public void close() {
        process.toHandle().destroy();
        Unchecked.run(process::waitFor);
    }

    public static void main(String[] args) throws IOException, InterruptedException, ClassNotFoundException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            System.getLogger(Fork.class.getName()).log(System.Logger.Level.ERROR, "The trial failed", failure);
            System.exit(1);
        });
        ObjectInputStream requests = new ObjectInputStream(System.in);
        while (true) {
            Request request = (Request) requests.readObject();
            TestNode.Builder node = TestNode.stock(Path.of(request.home()));
            request.properties().forEach(node::set);
            request.trial().run(node).forEach((name, value) -> System.out.println(READING + name + "\t" + value));
            System.out.println(DONE);
        }
    }
}
