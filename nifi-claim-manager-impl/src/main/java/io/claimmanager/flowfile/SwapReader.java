package io.claimmanager.flowfile;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.claimmanager.journal.FlowFileDecoder;
import io.claimmanager.journal.SharedTexts;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.schema.FlowFileRecordFieldMap;
import org.apache.nifi.controller.swap.SchemaSwapDeserializer;
import org.apache.nifi.controller.swap.SwapSchema;
import org.apache.nifi.repository.schema.FieldType;
import org.apache.nifi.repository.schema.NoOpFieldCache;
import org.apache.nifi.repository.schema.RecordField;
import org.apache.nifi.repository.schema.RecordSchema;
import org.apache.nifi.repository.schema.Repetition;
import org.apache.nifi.repository.schema.SchemaRecordReader;
import org.apache.nifi.repository.schema.SchemaRecordWriter;
import org.jspecify.annotations.Nullable;

/** Reads a swap file of the usual layout: a schema and a summary, which are left to NiFi's classes, then FlowFiles. */
final class SwapReader {

    private static final byte[] MAGIC = "SWAP".getBytes(US_ASCII);
    private static final int BUFFER = 64 * 1024;
    private static final int SHARED_CHARACTERS = 10_000_000;

    private SwapReader() {}

    /** Returns null if the file's own schema shows another layout. */
    static @Nullable List<FlowFileRecord> read(Path file, ResourceClaimManager claims) throws IOException {
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile()), BUFFER))) {
            if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)
                    || !in.readUTF().equals(SchemaSwapDeserializer.getSerializationName())) {
                return null;
            }
            List<RecordField> parts = RecordSchema.readFrom(in).getFields();
            if (parts.size() != 2 || !isUsualList(parts.getLast())) {
                return null;
            }
            SchemaRecordReader.fromSchema(new RecordSchema(parts.getFirst()), new NoOpFieldCache())
                    .readRecord(in);

            FlowFileDecoder decoder = new FlowFileDecoder(claims, new SharedTexts(SHARED_CHARACTERS));
            List<FlowFileRecord> flowFiles = new ArrayList<>();
            for (int left = FlowFileDecoder.readCount(in); left > 0; left--) {
                flowFiles.add(decoder.read(in));
            }
            return flowFiles;
        }
    }

    private static boolean isUsualList(RecordField part) {
        return part.getFieldName().equals(SwapSchema.FLOWFILE_CONTENTS)
                && part.getFieldType() == FieldType.COMPLEX
                && part.getRepetition() == Repetition.ZERO_OR_MORE
                && FlowFileDecoder.understands(new InASwapFile(new RecordSchema(part.getSubFields())));
    }

    private record InASwapFile(RecordSchema schema) implements FlowFileDecoder.Format {
        @Override
        public void write(FlowFileRecord flowFile, ByteArrayOutputStream out) throws IOException {
            new SchemaRecordWriter().writeRecord(new FlowFileRecordFieldMap(flowFile, schema), out);
        }

        @Override
        public FlowFileRecord read(DataInputStream in, FlowFileDecoder decoder) throws IOException {
            in.readByte(); // starts a record that stands alone, and none in a list
            return decoder.read(in);
        }
    }
}
