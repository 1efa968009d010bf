package io.claimmanager;

import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.nifi.controller.repository.ContentRepository;
import org.apache.nifi.controller.repository.FlowFileRepository;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node with one queued FlowFile is started on a NiFi whose classes differ from those we were compiled against. */
class UnknownHostTest {
    private static final String QUEUE = "queue";
    private static final byte[] CONTENT = "queued before the upgrade".getBytes(UTF_8);

    @TempDir
    private Path home;

    /** Runs inside the altered host: commits the queued bytes anew, and returns what the journal gives after a kill. */
    public record Run(Path home) implements Callable<List<byte[]>> {
        @Override
        public List<byte[]> call() throws IOException {
            TestNode killed = start(home);
            killed.ingest(QUEUE, killed.drain(QUEUE).toArray(byte[][]::new));
            killed.kill();
            try (TestNode node = start(home)) {
                return node.drain(QUEUE);
            }
        }

        static TestNode start(Path home) throws IOException {
            return TestNode.ours(home).queues(QUEUE).start();
        }
    }

    @BeforeEach
    void queueAFlowFile() throws IOException {
        try (TestNode node = Run.start(home)) {
            node.ingest(QUEUE, CONTENT);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {FlowFileRepository.class, ContentRepository.class, ResourceClaimManager.class})
    void aNewAbstractMethodIsRefusedByName(Class<?> type) throws IOException {
        AlteredHost host = AlteredHost.withMethods(type, Map.of("addedLater", methodType(void.class)));

        assertRefused(host, type.getSimpleName() + ".addedLater()");
    }

    @Test
    void aNewRecordTypeIsRefusedByName() throws IOException {
        assertRefused(AlteredHost.withString("CLEANUP_TRANSIENT_CLAIMS", "ADDED_LATER"), "record type ADDED_LATER");
    }

    @Test
    void aJournalThatCannotCarryOurNotesIsRefused() throws IOException {
        assertRefused(AlteredHost.withString("Delete", "Remove"), "DELETE records");
    }

    @Test
    void aHostThatCannotReadOurSnapshotsIsRefused() throws IOException {
        assertRefused(AlteredHost.withString("checkpoint", "snapshot"), "does not read snapshots");
    }

    @Test
    void anotherEncodingOfFlowFilesIsLeftToTheHost() throws Exception {
        assertThat(runOn(AlteredHost.withString("Create or Update", "Store"))).containsExactly(CONTENT);
    }

    @Test
    void theTruncationMethodsOfLaterReleasesAreAccepted() throws Exception {
        AlteredHost host = AlteredHost.withMethods(
                ResourceClaimManager.class,
                Map.of(
                        "markTruncatable", methodType(void.class, ContentClaim.class),
                        "drainTruncatableClaims", methodType(void.class, Collection.class, int.class),
                        "incrementTruncationReferenceCount", methodType(void.class, ContentClaim.class),
                        "decrementTruncationReferenceCount", methodType(int.class, ContentClaim.class),
                        "getTruncationReferenceCount", methodType(int.class, ContentClaim.class)));

        assertThat(runOn(host)).containsExactly(CONTENT);
    }

    private void assertRefused(AlteredHost host, String cause) throws IOException {
        Map<Path, String> before = files();

        assertThatThrownBy(() -> runOn(host))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("cannot work with NiFi")
                .hasMessageContaining(FlowFileRepository.class.getPackage().getImplementationVersion())
                .hasMessageContaining(cause);

        assertThat(files()).isNotEmpty().isEqualTo(before);
    }

    @SuppressWarnings("unchecked")
    private List<byte[]> runOn(AlteredHost host) throws Exception {
        Object run =
                host.loadClass(Run.class.getName()).getConstructor(Path.class).newInstance(home);
        return ((Callable<List<byte[]>>) run).call();
    }

    private Map<Path, String> files() throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(home)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(file, HexFormat.of().formatHex(Files.readAllBytes(file)));
            }
        }
        return files;
    }
}
