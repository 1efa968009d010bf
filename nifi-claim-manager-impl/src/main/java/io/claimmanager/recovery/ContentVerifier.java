package io.claimmanager.recovery;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.layout.Container;
import io.claimmanager.layout.Containers;
import io.claimmanager.layout.SetAside;
import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.ContentCheck.Piece;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.apache.nifi.util.NiFiProperties;
import org.jspecify.annotations.Nullable;

/** Compares content with the journal's checksums. A container that is absent is no evidence against a commit. */
final class ContentVerifier {

    private final Containers containers;
    private final Map<String, Boolean> declaredLost = new HashMap<>();
    private final ByteBuffer buffer = ByteBuffer.allocate(64 * 1024);

    ContentVerifier(Containers containers) {
        this.containers = containers;
    }

    /** Returns what is wrong with the first piece that does not match, or null. An I/O error is thrown instead. */
    @Nullable
    String findFault(List<ContentCheck> checks) throws IOException {
        for (ContentCheck check : checks) {
            if (check.pieces().isEmpty() || isDeclaredLost(check.segment().container())) {
                continue;
            }
            Container container = containers.get(check.segment().container());
            Path path = container.locate(check.segment());
            path = path == null ? new SetAside(container).locate(check.segment()) : path;
            if (path == null) {
                return container.active(check.segment()) + " is missing";
            }
            try (DiskFile file = container.disk().open(path, Disk.Access.READ)) {
                for (Piece piece : check.pieces()) {
                    if (!matches(file, piece)) {
                        return "bytes %d to %d of %s did not reach the disk".formatted(piece.from(), piece.to(), path);
                    }
                }
            }
        }
        return null;
    }

    /** Throws unless a container that FlowFiles need is there, or the operator has emptied its id file. */
    void requirePresent(String name) throws IOException {
        String property = NiFiProperties.REPOSITORY_CONTENT_PREFIX + name;
        Container container = containers.find(name);
        if (container == null) {
            throw new IOException(("Queued FlowFiles have content in the container '%s', but %s is not in"
                            + " nifi.properties. Nothing was changed. Put that line back.")
                    .formatted(name, property));
        }
        if (container.readId() == null && container.sections().isEmpty()) {
            throw new IOException(("Queued FlowFiles have content in %s (%s), but that directory is empty: its volume"
                            + " is probably not mounted. Nothing was changed. Mount it and start again. If the content"
                            + " is gone for good, create an empty file %s; those FlowFiles will then fail as missing"
                            + " content.")
                    .formatted(container.root(), property, container.idFile()));
        }
    }

    private boolean isDeclaredLost(String name) throws IOException {
        Boolean lost = declaredLost.get(name);
        if (lost == null) {
            requirePresent(name);
            lost = "".equals(containers.get(name).readId());
            declaredLost.put(name, lost);
        }
        return lost;
    }

    private boolean matches(DiskFile file, Piece piece) throws IOException {
        CRC32C crc = new CRC32C();
        for (long at = piece.from(); at < piece.to(); ) {
            buffer.clear().limit((int) Math.min(buffer.capacity(), piece.to() - at));
            int read = file.read(buffer, at);
            if (read == 0) {
                return false;
            }
            crc.update(buffer.flip());
            at += read;
        }
        return (int) crc.getValue() == piece.crc();
    }
}
