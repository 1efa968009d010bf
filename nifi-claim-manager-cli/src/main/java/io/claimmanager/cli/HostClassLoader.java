package io.claimmanager.cli;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads this program together with one NiFi's jars: those in lib, and those bundled in the framework NAR and its
 * parents. Of the two hundred bundled ones a dozen are needed, so each is unpacked, outside the home, only when a class
 * has not been found without it. The likeliest comes first, but a class in any of them is found.
 */
final class HostClassLoader extends URLClassLoader {
    private static final String FRAMEWORK = "nifi-framework-nar";

    /** Picocli looks for this class, and a search for it would unpack every jar. */
    private static final String ASKED_FOR_IN_VAIN = "groovy.lang.Closure";

    private record Bundled(Path nar, String entry) {
        /** Returns how many letters of the jar's name, in whole words, occur in the name of a class. */
        int likeness(String className) {
            int letters = 0;
            for (String word : entry.substring(entry.lastIndexOf('/') + 1).split("[^a-z]+", -1)) {
                letters += className.contains("." + word + ".") ? word.length() : 0;
            }
            return letters;
        }
    }

    private final List<Bundled> packed;
    private final Path scratch;

    private HostClassLoader(List<URL> jars, List<Bundled> packed) throws IOException {
        super(jars.toArray(URL[]::new), getPlatformClassLoader());
        this.packed = packed;
        scratch = Files.createTempDirectory("claim-manager");
        scratch.toFile().deleteOnExit();
    }

    static HostClassLoader of(Home home) throws IOException {
        List<URL> jars = new ArrayList<>(List.of(Nar.programJar().toUri().toURL()));
        for (Path jar : home.jars()) {
            if (!jar.getFileName().toString().startsWith("logback-")) { // we log to standard error
                jars.add(jar.toUri().toURL());
            }
        }
        Map<String, Nar> nars = new HashMap<>();
        home.nars().forEach(nar -> nars.putIfAbsent(nar.id(), nar));
        nars.remove("");
        Nar framework = nars.remove(FRAMEWORK);
        if (framework == null) {
            throw new IOException("%s has no readable %s, which every NiFi has. Check that it is a whole installation."
                    .formatted(home.narDirectory(), FRAMEWORK));
        }
        if (!framework.version().startsWith("2.")) {
            throw new IOException("%s holds NiFi %s, and the claim manager works with NiFi 2 only."
                    .formatted(home.directory(), framework.version()));
        }
        List<Bundled> packed = new ArrayList<>();
        for (Nar nar = framework; nar != null; nar = nars.remove(nar.parentId())) {
            try (ZipFile zip = new ZipFile(nar.file().toFile())) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    if (entry.getName().matches("(META|NAR)-INF/bundled-dependencies/[^/]+\\.jar")) {
                        packed.add(new Bundled(nar.file(), entry.getName()));
                    }
                }
            }
        }
        return new HostClassLoader(jars, packed);
    }

    /** This loader is not parallel capable, so its monitor is held here. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String resource = name.replace('.', '/') + ".class";
        if (findResource(resource) == null && !name.equals(ASKED_FOR_IN_VAIN)) {
            packed.sort(Comparator.comparingInt(jar -> -jar.likeness(name)));
            try {
                while (!packed.isEmpty() && findResource(resource) == null) {
                    unpack(packed.removeFirst());
                }
            } catch (IOException e) {
                throw new LinkageError("they cannot be unpacked into " + scratch + ": " + e, e);
            }
        }
        return super.findClass(name);
    }

    private void unpack(Bundled jar) throws IOException {
        Path file = scratch.resolve(packed.size() + ".jar");
        file.toFile().deleteOnExit();
        try (ZipFile zip = new ZipFile(jar.nar.toFile());
                InputStream in = zip.getInputStream(zip.getEntry(jar.entry))) {
            Files.copy(in, file);
        }
        addURL(file.toUri().toURL());
    }
}
