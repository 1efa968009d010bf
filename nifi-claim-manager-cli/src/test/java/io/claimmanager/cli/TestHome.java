package io.claimmanager.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** The files of a NiFi home, on which commands run in this JVM. */
final class TestHome {
    static final String DIRECTORIES = """
            nifi.flowfile.repository.directory=./flowfile_repository
            nifi.content.repository.directory.default=./content_repository
            """;
    static final String STOCK = """
            # Repositories
            nifi.flowfile.repository.implementation=org.apache.nifi.controller.repository.WriteAheadFlowFileRepository
            nifi.content.repository.implementation=org.apache.nifi.controller.repository.FileSystemRepository
            nifi.content.claim.max.appendable.size=1 MB
            """ + DIRECTORIES;

    final Path path;
    final Path propertiesFile;
    final Path nar;

    record Result(int status, String out, String err) {}

    TestHome(Path scratch) throws IOException {
        path = Files.createDirectories(scratch.resolve("nifi home")).toRealPath();
        propertiesFile = Files.createDirectories(path.resolve("conf")).resolve("nifi.properties");
        Files.createFile(Files.createDirectories(path.resolve("lib")).resolve("nifi-api.jar"));
        nar = writeNar(scratch.resolve("download.nar"), "nifi-claim-manager-nar", "2.0");
        write(STOCK);
    }

    static Manifest manifest(String id, String version) {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Nar-Id", id);
        manifest.getMainAttributes().putValue("Nar-Version", version);
        return manifest;
    }

    static Path writeNar(Path file, String id, String version) throws IOException {
        Files.createDirectories(file.getParent());
        new JarOutputStream(Files.newOutputStream(file), manifest(id, version)).close();
        return file;
    }

    void write(String properties) throws IOException {
        Files.writeString(propertiesFile, properties, ISO_8859_1);
    }

    String read() throws IOException {
        return Files.readString(propertiesFile, ISO_8859_1);
    }

    Result install(String... options) {
        return run(Stream.concat(Stream.of("install", "--nar", nar.toString()), Stream.of(options))
                .toArray(String[]::new));
    }

    Result run(String... words) {
        List<String> arguments = new ArrayList<>(List.of(words));
        arguments.add(path.toString());
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments.toArray(String[]::new));
        return new Result(status, out.toString(), err.toString());
    }

    /** Returns the content of every file, by its path in the home. */
    Map<String, String> files() throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(path)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(path.relativize(file).toString(), Files.readString(file, ISO_8859_1));
            }
        }
        return files;
    }
}
