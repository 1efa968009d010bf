package io.claimmanager.harness;

import java.nio.file.Path;
import java.util.List;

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

    private List<Path> matching(String pattern) {
        return FileTree.files(path).stream()
                .filter(file -> path.relativize(file).toString().matches(pattern))
                .toList();
    }
}
