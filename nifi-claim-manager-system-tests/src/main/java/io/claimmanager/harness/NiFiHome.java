package io.claimmanager.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;

/** The files of one NiFi. It starts out stock, with shipped settings. It is deleted on close, or at exit. */
public final class NiFiHome implements AutoCloseable {
    public static final String CONTENT_DIRECTORY = "nifi.content.repository.directory.default";
    public static final String FLOWFILE_DIRECTORY = "nifi.flowfile.repository.directory";
    public static final String ARCHIVE_ENABLED = "nifi.content.repository.archive.enabled";
    public static final String CHECKPOINT_INTERVAL = "nifi.flowfile.repository.checkpoint.interval";
    public static final String SEGMENT_IDLE_TIME = "nifi.claim.manager.segment.idle.time";
    static final String WEB_PORT = "nifi.web.http.port";

    private final Path path;
    private final AtExit cleanUp;

    private NiFiHome(Path path) {
        this.path = path;
        this.cleanUp = new AtExit(() -> FileTree.delete(path));
    }

    /** Assembles a home in a new temporary directory. */
    public static NiFiHome scratch() {
        return create(Unchecked.get(() -> Files.createTempDirectory("nifi-home-")));
    }

    /** Assembles a home in a directory that is missing or empty. */
    public static NiFiHome create(Path directory) {
        if (!FileTree.files(directory).isEmpty()) {
            throw new IllegalArgumentException(directory + " holds files. A home needs an empty directory.");
        }
        NiFiHome home = new NiFiHome(directory.toAbsolutePath());
        FileTree.share(Distribution.lib(), home.resolve("lib"));
        List.of("conf", "logs", "extensions", "docs/html").forEach(home::directory);
        List.of("nifi.properties", "logback.xml", "state-management.xml").forEach(home::copyConfiguration);
        return home.set(WEB_PORT, Loopback.freePort()).set("nifi.sensitive.props.key", UUID.randomUUID());
    }

    /** Sets the three properties. Our NAR is copied to lib when it is needed, and then stays. */
    public NiFiHome use(Repositories repositories) {
        if (repositories == Repositories.OURS) {
            Path nar = Distribution.nar();
            Unchecked.run(() -> Files.copy(nar, resolve("lib").resolve(nar.getFileName()), REPLACE_EXISTING));
        }
        repositories.properties().forEach(this::set);
        return this;
    }

    /** Sets one line of nifi.properties, for the next start. */
    public NiFiHome set(String key, Object value) {
        Unchecked.run(() -> {
            List<String> lines = new ArrayList<>(Files.readAllLines(propertiesFile(), ISO_8859_1));
            String line = key + "=" + value;
            lines.replaceAll(old -> old.startsWith(key + "=") ? line : old);
            if (!lines.contains(line)) {
                lines.add(line);
            }
            Files.write(propertiesFile(), lines, ISO_8859_1);
        });
        return this;
    }

    public String get(String key) {
        Properties properties = new Properties();
        Unchecked.run(() -> {
            try (InputStream in = Files.newInputStream(propertiesFile())) {
                properties.load(in);
            }
        });
        return requireNonNull(properties.getProperty(key), key);
    }

    public Path path() {
        return path;
    }

    public Path resolve(String relative) {
        return path.resolve(relative).normalize();
    }

    /** A directory inside the home, made if need be. */
    public Path directory(String relative) {
        return Unchecked.get(() -> Files.createDirectories(resolve(relative)));
    }

    public Path propertiesFile() {
        return resolve("conf/nifi.properties");
    }

    public Path flowFileRepository() {
        return resolve(get(FLOWFILE_DIRECTORY));
    }

    /** The container named "default". */
    public Container container() {
        return new Container(resolve(get(CONTENT_DIRECTORY)));
    }

    public List<Path> swapFiles() {
        return FileTree.files(flowFileRepository().resolve("swap"));
    }

    @Override
    public void close() {
        cleanUp.close();
    }

    private void copyConfiguration(String name) {
        Unchecked.run(() -> {
            try (InputStream in = requireNonNull(NiFiHome.class.getResourceAsStream(name))) {
                Files.copy(in, resolve("conf").resolve(name));
            }
        });
    }
}
