package io.claimmanager.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A container of the content repository, as seen from outside the node. */
public record Container(Path path) {
    /** The content files that are not archived. */
    public List<Path> segments() {
        return matching("\\d+/\\d+-\\d+");
    }

    public List<Path> archived() {
        return matching("\\d+/archive/\\d+-\\d+");
    }

    /** One for each segment that has holes. */
    public List<Path> holeMarkers() {
        return matching("claim-manager/holed/.+");
    }

    /** The blocks that content files take, archived ones included. A hole takes none. */
    public long bytesOnDisk() {
        return Stream.concat(segments().stream(), archived().stream())
                .mapToLong(Container::allocated)
                .sum();
    }

    private static long allocated(Path file) {
        try {
            return Long.parseLong(Command.run("du", "-k", file).split("\\s", 2)[0]) * 1024;
        } catch (IllegalStateException e) {
            if (Files.exists(file)) {
                throw e;
            }
            return 0; // reclaimed since it was listed
        }
    }

    private List<Path> matching(String pattern) {
        return FileTree.files(path).stream()
                .filter(file -> path.relativize(file).toString().matches(pattern))
                .toList();
    }
}
