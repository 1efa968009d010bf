package io.claimmanager.cases;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.claimmanager.testkit.Address;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What an operator sees in a container, with no help from the node. */
record ContentDirectory(Path root) {
    private static final String SEGMENT = "\\d+-\\d+";

    /** Returns the content files outside the archive. */
    List<Path> active() throws IOException {
        return files("\\d+/" + SEGMENT);
    }

    List<Path> archived() throws IOException {
        return files("\\d+/archive/" + SEGMENT);
    }

    /** Returns where an address's file lies while it is archived. */
    Path archived(Address address) {
        return root.resolve(address.section()).resolve("archive").resolve(address.id());
    }

    List<Path> holeMarkers() throws IOException {
        return files("claim-manager/holed/.*");
    }

    /** Puts a file in a section, or in its archive, as an earlier run would have left it. */
    Path plant(String directory, String name, byte[] bytes) throws IOException {
        return Files.write(Files.createDirectories(root.resolve(directory)).resolve(name), bytes);
    }

    /** Returns the blocks that the file system has allocated to all in the directory, in bytes. */
    long du() throws IOException {
        Process du = new ProcessBuilder("du", "--summarize", "--block-size=1", root.toString()).start();
        try (InputStream out = du.getInputStream()) {
            return Long.parseLong(new String(out.readAllBytes(), UTF_8).split("\\s")[0]);
        }
    }

    /** Returns a fingerprint of each file. */
    Map<Path, String> fingerprints() throws IOException {
        Map<Path, String> fingerprints = new TreeMap<>();
        for (Path file : files(".*")) {
            fingerprints.put(file, Payloads.fingerprint(Files.readAllBytes(file)));
        }
        return fingerprints;
    }

    private List<Path> files(String pattern) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .filter(file ->
                            root.relativize(file).toString().replace('\\', '/').matches(pattern))
                    .sorted()
                    .toList();
        }
    }
}
