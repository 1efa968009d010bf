package io.claimmanager.flowfile;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.claimmanager.disk.LocalDisk;
import io.claimmanager.journal.RandomRecords;
import io.claimmanager.testkit.TestNode;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.nifi.controller.queue.QueueSize;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.apache.nifi.controller.repository.schema.FlowFileRecordFieldMap;
import org.apache.nifi.controller.repository.schema.FlowFileSchema;
import org.apache.nifi.controller.swap.SchemaSwapDeserializer;
import org.apache.nifi.controller.swap.StandardSwapSummary;
import org.apache.nifi.controller.swap.SwapSchema;
import org.apache.nifi.controller.swap.SwapSummaryFieldMap;
import org.apache.nifi.repository.schema.FieldMapRecord;
import org.apache.nifi.repository.schema.RecordField;
import org.apache.nifi.repository.schema.RecordSchema;
import org.apache.nifi.repository.schema.SchemaRecordWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A swap file is read as NiFi reads it, or not at all: too short a list would cost the others their content. */
class SwapReaderTest {

    private static final FlowFileRecord PLAIN =
            new StandardFlowFileRecord.Builder().id(1).addAttribute("k", "v").build();

    private final ResourceClaimManager claims = new StandardResourceClaimManager();

    @TempDir
    private Path home;

    private TestNode stock;

    @BeforeEach
    void start() throws IOException {
        stock = TestNode.stock(home).start();
    }

    @AfterEach
    void stop() throws IOException {
        stock.close();
    }

    @Test
    void randomFlowFilesAreReadAsNiFiReadsThem() throws IOException {
        Path file = swapOut(
                Stream.generate(new RandomRecords()::flowFile).limit(2000).toList());

        assertThat(describe(SwapReader.read(file, claims)))
                .hasSize(2000)
                .isEqualTo(
                        describe(stock.swapManager().peek(file.toString(), null).getFlowFiles()));
    }

    @Test
    void aFileThatEndsEarlyIsRefused() throws IOException {
        Path file = swapOut(List.of(PLAIN, PLAIN));
        byte[] whole = Files.readAllBytes(file);
        for (int lost = 1; lost < 200; lost++) {
            Files.write(file, Arrays.copyOf(whole, whole.length - lost));

            assertThatIOException().as("%d bytes lost", lost).isThrownBy(() -> SwapReader.read(file, claims));
        }
    }

    /** From the end: the length of a value, the number of attributes, and the number of FlowFiles. */
    @ParameterizedTest
    @CsvSource({"5, -1", "5, 2147483647", "14, -1", "14, 2147483647", "76, -1", "76, 2147483647"})
    void anImpossibleCountIsRefused(int fromTheEnd, int count) throws IOException {
        Path file = swapOut(List.of(PLAIN));
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        assertThat(bytes.getInt(bytes.limit() - fromTheEnd)).isOne();
        Files.write(file, bytes.putInt(bytes.limit() - fromTheEnd, count).array());

        assertThatIOException().isThrownBy(() -> SwapReader.read(file, claims));
    }

    @Test
    void aFileWithAnOlderSchemaIsLeftToNiFi() throws IOException {
        RecordSchema older = SwapSchema.FULL_SWAP_FILE_SCHEMA_V1;
        StandardSwapSummary summary = new StandardSwapSummary(new QueueSize(1, 0), 1L, List.of(), 0L, 0L);
        Map<RecordField, Object> parts = Map.of(
                older.getField(SwapSchema.SWAP_SUMMARY),
                new SwapSummaryFieldMap(summary, "q", SwapSchema.SWAP_SUMMARY_SCHEMA_V1),
                older.getField(SwapSchema.FLOWFILE_CONTENTS),
                List.of(new FlowFileRecordFieldMap(PLAIN, FlowFileSchema.FLOWFILE_SCHEMA_V1)));
        Path file = home.resolve("old.swap");
        try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(file))) {
            out.write("SWAP".getBytes(US_ASCII));
            out.writeUTF(SchemaSwapDeserializer.getSerializationName());
            older.writeTo(out);
            new SchemaRecordWriter().writeRecord(new FieldMapRecord(parts, older), out);
        }

        assertThat(SwapReader.read(file, claims)).isNull();
        assertThat(describe(new SwapDirectory(new LocalDisk(), home, claims).flowFiles(file)))
                .isEqualTo(describe(List.of(PLAIN)));
    }

    private Path swapOut(List<FlowFileRecord> flowFiles) throws IOException {
        return Path.of(stock.swapManager().swapOut(flowFiles, stock.queue("a"), null));
    }

    private static List<List<Object>> describe(List<FlowFileRecord> flowFiles) {
        return flowFiles.stream().map(RandomRecords::describe).toList();
    }
}
