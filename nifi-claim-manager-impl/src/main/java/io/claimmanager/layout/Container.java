package io.claimmanager.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.sync.SegmentAddress;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.jspecify.annotations.Nullable;

/**
 * One content directory: NiFi's sections and archives, and our few files beside them.
 *
 * <pre>
 * 17/1767225600000-5              a segment
 * 17/archive/1767225600000-4      an archived one
 * claim-manager.id                names its FlowFile repository, and this container
 * claim-manager/holed/17_...      says that a segment has holes
 * claim-manager/archive/...       content set aside; NiFi leaves directories of that name alone
 * </pre>
 */
public record Container(String name, Path root, Disk disk) {

    public static final String ARCHIVE = "archive";
    public static final String OWN_DIRECTORY = "claim-manager";

    private static final int LONGEST_ID = 4096;

    public Path section(int section) {
        return root.resolve(Integer.toString(section));
    }

    public Path active(ResourceClaim claim) {
        return root.resolve(claim.getSection()).resolve(claim.getId());
    }

    public Path active(SegmentAddress address) {
        return section(address.section()).resolve(address.id());
    }

    public Path archived(ResourceClaim claim) {
        return root.resolve(claim.getSection()).resolve(ARCHIVE).resolve(claim.getId());
    }

    public Path archived(SegmentAddress address) {
        return section(address.section()).resolve(ARCHIVE).resolve(address.id());
    }

    /** Returns where a segment is now, active or archived, or null. */
    public @Nullable Path locate(SegmentAddress address) throws IOException {
        for (Path path : List.of(active(address), archived(address))) {
            if (disk.status(path) != null) {
                return path;
            }
        }
        return null;
    }

    /** Returns the numbers of the sections that exist. */
    public List<Integer> sections() throws IOException {
        return disk.list(root).stream()
                .map(SegmentAddress::parseSection)
                .filter(section -> section >= 0)
                .toList();
    }

    /** Returns every segment outside the archive. */
    public List<SegmentAddress> activeSegments() throws IOException {
        List<SegmentAddress> segments = new ArrayList<>();
        for (int section : sections()) {
            for (String id : disk.list(section(section))) {
                SegmentAddress address = SegmentAddress.parse(name, section, id);
                if (address != null) {
                    segments.add(address);
                }
            }
        }
        return segments;
    }

    /** Returns this container's identity when it runs with the given FlowFile repository. */
    public String id(long repository) {
        return Long.toHexString(repository) + " " + name;
    }

    public Path idFile() {
        return root.resolve("claim-manager.id");
    }

    /** Returns the {@link #id} that this directory last ran with, or null if it has none. */
    public @Nullable String readId() throws IOException {
        if (disk.status(idFile()) == null) {
            return null;
        }
        try (DiskFile file = disk.open(idFile(), Disk.Access.READ)) {
            ByteBuffer text = ByteBuffer.allocate(LONGEST_ID);
            return new String(text.array(), 0, file.read(text, 0), UTF_8).strip();
        }
    }

    public void writeId(String id) throws IOException {
        disk.replace(idFile(), (id + "\n").getBytes(UTF_8));
    }

    /** Says whether the file system can punch holes, by punching one past the end of the id file. */
    public boolean canPunchHoles() {
        try {
            return disk.punchHole(idFile(), 16L * Disk.BLOCK, Disk.BLOCK);
        } catch (IOException refused) {
            return false;
        }
    }

    /** Returns a name for a segment that includes its section, for use in one flat directory. */
    static String flatName(SegmentAddress address) {
        return address.section() + "_" + address.id();
    }

    @Nullable
    SegmentAddress parseFlatName(String flatName) {
        int split = flatName.indexOf('_');
        return split < 0
                ? null
                : SegmentAddress.parse(
                        name, SegmentAddress.parseSection(flatName.substring(0, split)), flatName.substring(split + 1));
    }
}
