package io.claimmanager.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.testkit.HostileDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;
import org.apache.nifi.wali.HashMapSnapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotWriterTest {

    private final RepositoryRecordSerdeFactory serdes =
            new StandardRepositoryRecordSerdeFactory(new StandardResourceClaimManager());
    private final RandomRecords random = new RandomRecords();

    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3000})
    void aSnapshotIsByteForByteWhatNiFiWrites(int size, @TempDir Path theirs) throws IOException {
        RecordedState.Copy state = state(size);
        Map<Object, SerializedRepositoryRecord> records = new LinkedHashMap<>();
        state.flowFiles()
                .forEach(record -> records.put(record.getFlowFileRecord().getId(), record));
        HashMapSnapshot<SerializedRepositoryRecord> host = new HashMapSnapshot<>(theirs.toFile(), serdes);
        host.writeSnapshot(host.new Snapshot(records, state.swapLocations(), 77));

        writer(new LocalDisk(), directory).write(77, state);

        assertThat(directory.resolve("checkpoint")).hasSameBinaryContentAs(theirs.resolve("checkpoint"));
        assertThat(new HashMapSnapshot<>(directory.toFile(), serdes).recover().getRecords())
                .containsOnlyKeys(records.keySet());
    }

    @Test
    void whatAnEarlierRunLeftUnfinishedIsRemoved() throws IOException {
        Path staging = Files.createDirectories(directory.resolve("claim-manager-staging/swap"))
                .getParent();
        for (String name : List.of("checkpoint", "checkpoint.partial", "journal", "swap/1.swap", "../checkpoint.new")) {
            Files.write(staging.resolve(name), new byte[100_000]);
        }

        writer(new LocalDisk(), directory).write(3, state(2));

        assertThat(new LocalDisk().list(directory)).containsExactly("checkpoint");
        assertThat(new Snapshots(new LocalDisk(), directory, serdes).read().getRecords())
                .hasSize(2);
    }

    @Test
    void aFullDiskKeepsTheOldSnapshotAndGetsItsSpaceBack() throws IOException {
        try (HostileDisk disk = new HostileDisk(1)) {
            SnapshotWriter writer = writer(disk, disk.root());
            writer.write(3, state(2));
            disk.setCapacity(disk.allocatedBytes(disk.root()) + 200_000);

            assertThatIOException().isThrownBy(() -> writer.write(4, state(3000)));

            assertThat(disk.list(disk.root())).containsExactly("checkpoint");
            assertThat(new Snapshots(disk, disk.root(), serdes).read().getMaxTransactionId())
                    .isEqualTo(3);
        }
    }

    private SnapshotWriter writer(Disk disk, Path in) throws IOException {
        return SnapshotWriter.checked(disk, in, new RecordEncoder(serdes.createSerDe(null)));
    }

    private RecordedState.Copy state(int size) {
        List<SerializedRepositoryRecord> records = Stream.generate(
                        () -> Records.of(RepositoryRecordType.UPDATE, random.flowFile(), random.name(), null))
                .limit(size)
                .toList();
        Set<String> swapLocations = Stream.generate(random::name).limit(size).collect(Collectors.toSet());
        return new RecordedState.Copy(records, swapLocations);
    }
}
