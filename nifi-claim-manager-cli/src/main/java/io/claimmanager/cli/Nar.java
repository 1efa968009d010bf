package io.claimmanager.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipException;

/** A NiFi archive, known by its manifest as NiFi knows it, whatever the file is called. What that omits is empty. */
record Nar(Path file, String id, String version, String parentId) {
    private static final String OURS = "nifi-claim-manager-nar";

    /** Returns the NARs in a directory. */
    static List<Nar> in(Path directory) throws IOException {
        List<Nar> nars = new ArrayList<>();
        for (Path file : Home.list(directory, ".nar")) {
            if (Files.isRegularFile(file)) {
                nars.add(read(file));
            }
        }
        return nars;
    }

    static Nar requireOurs(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException("There is no file " + file + ". Name the claim manager's NAR with --nar.");
        }
        Nar nar = read(file.toAbsolutePath());
        if (!nar.id.equals(OURS)) {
            throw new IOException(file + " is damaged, or is not the claim manager's NAR. Name that one with --nar.");
        }
        return nar;
    }

    /** Returns the NAR of this program's own release, from the directory of its jar. */
    static Nar besideProgram() throws IOException {
        Path directory = Objects.requireNonNull(programJar().getParent());
        return in(directory).stream()
                .filter(nar -> nar.id.equals(OURS) && nar.version.equals(Main.version()))
                .findFirst()
                .orElseThrow(() -> new IOException("%s-%s.nar is not in %s. Put it there, or name it with --nar."
                        .formatted(OURS, Main.version(), directory)));
    }

    static Path programJar() {
        return Path.of(URI.create(
                Nar.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** Also says yes to a file that has our name and is too damaged to have a manifest. */
    boolean isOurs() {
        return id.isEmpty() ? file.getFileName().toString().startsWith(OURS) : id.equals(OURS);
    }

    private static Nar read(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile(), false)) {
            Attributes main = Objects.requireNonNullElseGet(jar.getManifest(), Manifest::new)
                    .getMainAttributes();
            return new Nar(file, text(main, "Nar-Id"), text(main, "Nar-Version"), text(main, "Nar-Dependency-Id"));
        } catch (ZipException damaged) {
            return new Nar(file, "", "", "");
        }
    }

    private static String text(Attributes attributes, String name) {
        return Objects.requireNonNullElse(attributes.getValue(name), "");
    }
}
