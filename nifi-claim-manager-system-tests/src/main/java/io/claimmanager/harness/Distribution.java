package io.claimmanager.harness;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;

/** The artifacts that the build collects in {@code target/nifi}, beside this module's classes. */
public final class Distribution {
    private Distribution() {}

    /** Our NAR, as last built. */
    public static Path nar() {
        return FileTree.files(root().resolve("product")).stream()
                .filter(file -> file.toString().endsWith(".nar"))
                .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                .orElseThrow();
    }

    /** The jars and NARs of stock NiFi. */
    public static Path lib() {
        return root().resolve("lib");
    }

    /** Where boots keep what makes the next one quicker. */
    static Path cache() {
        return Unchecked.get(() -> Files.createDirectories(root().resolve("cache")));
    }

    private static Path root() {
        String classes = Distribution.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        Path root = Path.of(URI.create(classes)).resolveSibling("nifi");
        if (!Files.isDirectory(root)) {
            throw new IllegalStateException(root + " is missing, so no NiFi can be assembled. Build it with: "
                    + "mvn package -DskipTests -pl nifi-claim-manager-system-tests -am");
        }
        return root;
    }
}
