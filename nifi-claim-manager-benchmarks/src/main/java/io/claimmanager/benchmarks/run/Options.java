package io.claimmanager.benchmarks.run;

import io.claimmanager.harness.Jvm;
import io.claimmanager.harness.Repositories;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What every comparison of repositories takes from the command line. */
public final class Options {

    @Option(
            names = "--rows",
            paramLabel = "PATTERN",
            description = "Run the rows whose name has a match. A pattern with none lists the names.")
    Pattern rows = Pattern.compile(".*");

    @Option(
            names = "--dir",
            paramLabel = "D",
            description = "A directory on the disk to measure. All work is in a new one below it, which is removed.")
    Path directory = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(names = "--appendable", paramLabel = "SIZE", description = "The appendable size for ours.")
    String appendable = "8 MB";

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A line of nifi.properties for all contenders.")
    Map<String, String> overrides = new LinkedHashMap<>();

    @Option(
            names = "--only",
            paramLabel = "CONTENDER",
            split = ",",
            description = "Leave out the other contenders: ${COMPLETION-CANDIDATES}.")
    List<Contender> only = new ArrayList<>();

    @Option(
            names = "--jvm-option",
            paramLabel = "OPTION",
            description = "For the contenders' JVMs. To profile, give --rows, --only and"
                    + " --jvm-option=-XX:StartFlightRecording=settings=profile,filename=/absolute/path.jfr")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--sync-delay",
            paramLabel = "Nms",
            description = "Add this to every fsync and fdatasync of every contender. Needs Linux and cc.")
    @Nullable
    String syncDelay;

    @Option(names = "--no-build", description = "Use the last build.")
    boolean noBuild;

    public boolean wants(String row) {
        return rows.matcher(row).find();
    }

    public Path directory() {
        return directory;
    }

    /** Returns NiFi's shipped JVM with the user's options. */
    public Jvm jvm() {
        return Jvm.shipped().with(jvmOptions.toArray(String[]::new));
    }

    /** Returns a contender's lines of nifi.properties. */
    public Map<String, String> properties(Contender contender) {
        Map<String, String> properties = contender.properties();
        if (contender.isOurs()) {
            properties.put(Repositories.APPENDABLE_SIZE, appendable);
        }
        properties.putAll(overrides);
        return properties;
    }

    /** Sets a property for all contenders, unless the user has. */
    public void setForAll(String key, String value) {
        overrides.putIfAbsent(key, value);
    }

    /** Returns those that {@code --only} leaves in. */
    public List<Contender> admitted(List<Contender> contenders) {
        return contenders.stream()
                .filter(contender -> only.isEmpty() || only.contains(contender))
                .distinct()
                .toList();
    }

    /** Says how the contenders differ from a shipped NiFi. */
    public String describe() {
        StringBuilder text = new StringBuilder("Ours has an appendable size of " + appendable + ".");
        overrides.forEach((key, value) -> text.append(" All have `" + key + "=" + value + "`."));
        jvmOptions.forEach(option -> text.append(" All run with `" + option + "`."));
        if (syncDelay != null) {
            text.append(" Every sync takes " + syncDelay + " longer than on this disk.");
        }
        return text + " Other settings are as NiFi ships them.";
    }
}
