package io.claimmanager.offline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an inspection found. Sizes on disk are in bytes of whole blocks.
 *
 * @param problems each a reason why the node is not sound
 * @param notes what an operator should know of a node that may be sound all the same
 */
public record Report(
        FlowFiles flowFiles,
        List<ContainerUse> containers,
        List<Queue> queues,
        List<ContentFile> unreferenced,
        List<Damage> damaged,
        List<String> problems,
        List<String> notes) {

    /** Whose journal a FlowFile repository holds. */
    public enum Writer {
        NOBODY,
        STOCK,
        CLAIM_MANAGER,
        UNKNOWN
    }

    /** The FlowFile repository. */
    public record FlowFiles(String directory, Writer lastWriter, long count, int swapFiles, long diskBytes) {}

    /**
     * Where one container's disk went. All but {@code holeBytes} take space.
     *
     * @param liveBytes blocks that FlowFiles need
     * @param deadBytes the rest of the files that FlowFiles need, unless those have holes
     * @param holeBytes the rest of the files that have holes
     * @param unreferencedBytes content files outside the archive that no FlowFile refers to
     * @param otherBytes files that are not content, and content that recovery has set aside
     */
    public record ContainerUse(
            String name,
            String directory,
            long liveBytes,
            long deadBytes,
            long unreferencedBytes,
            long archivedBytes,
            long otherBytes,
            long holeBytes,
            long holedFiles) {}

    /**
     * The FlowFiles of one connection.
     *
     * @param contentBytes the sum of their sizes
     * @param heldBytes the disk that they keep: whole files, or their own blocks of those that have holes
     */
    public record Queue(String id, long flowFiles, long swapped, long contentBytes, long heldBytes) {}

    public record ContentFile(String path, long diskBytes) {}

    /**
     * A FlowFile whose content is missing or short.
     *
     * @param neededLength the length that its file must have
     * @param fileLength null if there is no such file, or the content is a hole in it
     */
    public record Damage(
            @Nullable String uuid,
            @Nullable String filename,
            String queue,
            String path,
            long neededLength,
            @Nullable Long fileLength) {}
}
