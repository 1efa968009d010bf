package io.claimmanager.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A NiFi installation, with its nifi.properties as it was when opened. Needs none of NiFi's classes. */
record Home(Path directory, Path propertiesPath, PropertiesFile properties) {
    private static final String NAR_DIRECTORY = "nifi.nar.library.directory";

    static Home open(Path directory, @Nullable Path properties) throws IOException {
        Path absolute = directory.toAbsolutePath().normalize();
        if (!Files.isDirectory(absolute.resolve("lib"))) {
            throw new IOException(
                    absolute + " is not a NiFi home: it has no lib directory. Name the one that holds conf and lib.");
        }
        Path file = properties == null ? absolute.resolve("conf/nifi.properties") : properties.toAbsolutePath();
        try {
            // NiFi resolves its relative paths from its working directory, which is the real one.
            return new Home(absolute.toRealPath(), file, PropertiesFile.read(file));
        } catch (NoSuchFileException e) {
            throw new IOException(file + " does not exist. Name the node's nifi.properties with --properties.", e);
        }
    }

    /** Returns the jars that NiFi starts with. */
    List<Path> jars() throws IOException {
        return list(directory.resolve("lib"), ".jar");
    }

    /** Returns the directory that a property names. */
    Path path(String key, String fallback) {
        String value = properties.values().getOrDefault(key, "");
        return directory.resolve(value.isEmpty() ? fallback : value).normalize();
    }

    Path narDirectory() {
        return path(NAR_DIRECTORY, "lib");
    }

    /** Returns every NAR that NiFi would load at start-up. */
    List<Nar> nars() throws IOException {
        List<Path> directories = new ArrayList<>(List.of(narDirectory()));
        directories.add(path("nifi.nar.library.autoload.directory", "extensions"));
        for (Map.Entry<String, String> property : properties.values().entrySet()) {
            if (property.getKey().startsWith(NAR_DIRECTORY + ".")) {
                directories.add(path(property.getKey(), "lib"));
            }
        }
        Set<Path> seen = new LinkedHashSet<>();
        List<Nar> nars = new ArrayList<>();
        for (Path place : directories) {
            if (Files.isDirectory(place) && seen.add(place.toRealPath())) {
                nars.addAll(Nar.in(place));
            }
        }
        return nars;
    }

    /** Returns where the properties are kept as they were before the install. */
    Path backup() {
        return propertiesPath.resolveSibling(propertiesPath.getFileName() + ".before-claim-manager");
    }

    static List<Path> list(Path directory, String ending) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }
}
