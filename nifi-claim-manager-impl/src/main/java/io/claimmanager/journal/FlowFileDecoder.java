package io.claimmanager.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardContentClaim;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.apache.nifi.repository.schema.FieldCache;
import org.apache.nifi.repository.schema.NoOpFieldCache;

/**
 * Reads a FlowFile's fields, which NiFi lays out alike in journals, snapshots and swap files. NiFi's own reader builds
 * several maps for each FlowFile, which is most of the cost of a start-up or an inspection. Not thread-safe.
 */
public final class FlowFileDecoder {

    /** The host's way to write a FlowFile in some file, or ours to read it from there. */
    public interface Format {
        void write(FlowFileRecord flowFile, ByteArrayOutputStream out) throws IOException;

        FlowFileRecord read(DataInputStream in, FlowFileDecoder decoder) throws IOException;
    }

    private record Name(String container, String section, String id, boolean lossTolerant) {}

    private final Map<Name, ResourceClaim> segments = new HashMap<>();
    private final ResourceClaimManager claims;
    private final FieldCache texts;

    public FlowFileDecoder(ResourceClaimManager claims, FieldCache texts) {
        this.claims = claims;
        this.texts = texts;
    }

    /** Says whether samples that the host writes, and that we read, are written the same again. */
    public static boolean understands(Format format) {
        FlowFileDecoder decoder = new FlowFileDecoder(new StandardResourceClaimManager(), new NoOpFieldCache());
        try {
            for (FlowFileRecord sample : List.of(Samples.withoutContent(), Samples.withContent())) {
                ByteArrayOutputStream first = new ByteArrayOutputStream();
                ByteArrayOutputStream second = new ByteArrayOutputStream();
                format.write(sample, first);
                DataInputStream in = new DataInputStream(new ByteArrayInputStream(first.toByteArray()));
                format.write(format.read(in, decoder), second);
                if (in.available() > 0 || !Arrays.equals(first.toByteArray(), second.toByteArray())) {
                    return false;
                }
            }
            return true;
        } catch (IOException | RuntimeException otherLayout) {
            return false;
        }
    }

    /** Reads a number of things, or of bytes. */
    public static int readCount(DataInputStream in) throws IOException {
        int count = in.readInt();
        if (count < 0) {
            throw new IOException("a count is " + count);
        }
        return count;
    }

    public FlowFileRecord read(DataInputStream in) throws IOException {
        StandardFlowFileRecord.Builder flowFile = new StandardFlowFileRecord.Builder()
                .id(in.readLong())
                .entryDate(in.readLong())
                .lineageStart(in.readLong(), in.readLong())
                .lastQueued(in.readLong(), in.readLong())
                .size(in.readLong());
        if (isPresent(in)) {
            Name name = new Name(in.readUTF(), in.readUTF(), in.readUTF(), in.readBoolean());
            StandardContentClaim claim =
                    new StandardContentClaim(segments.computeIfAbsent(name, this::claim), in.readLong());
            flowFile.contentClaim(claim).contentClaimOffset(in.readLong());
            claim.setLength(in.readLong());
        }
        for (int left = isPresent(in) ? readCount(in) : 0; left > 0; left--) {
            flowFile.addAttribute(readText(in), readText(in));
        }
        return flowFile.build();
    }

    String readName(DataInputStream in) throws IOException {
        return texts.cache(in.readUTF());
    }

    /** Reads the byte that comes before an optional field. */
    static boolean isPresent(DataInputStream in) throws IOException {
        byte flag = in.readByte();
        if (flag != 0 && flag != 1) {
            throw new IOException("a field is marked as " + flag + ", which is neither absent nor present");
        }
        return flag == 1;
    }

    private String readText(DataInputStream in) throws IOException {
        int length = readCount(in);
        byte[] bytes = in.readNBytes(length); // takes no more heap than there are bytes, whatever the length says
        if (bytes.length < length) {
            throw new EOFException("an attribute is cut short");
        }
        return texts.cache(new String(bytes, UTF_8));
    }

    private ResourceClaim claim(Name name) {
        ResourceClaim known = claims.getResourceClaim(name.container, name.section, name.id);
        return known != null
                ? known
                : claims.newResourceClaim(name.container, name.section, name.id, name.lossTolerant, false);
    }
}
