package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.claimmanager.testkit.Address;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Memory is for content that is still queued. */
class PageCacheTest extends NodeCase {

    @TempDir
    Path home;

    @Test
    void archivedContentLeavesThePageCacheAndCanStillBeDownloaded() throws IOException {
        assumeTrue(Set.of("ext4", "xfs").contains(Files.getFileStore(home).type()), "Needs ext4 or XFS");
        start(onRealDisk(home).segmentSize("1 MB"));
        byte[] bytes = Payloads.of(MB);
        Address address = ingestAndDrop(bytes);

        settle();

        try (FileChannel archived = FileChannel.open(content().archived(address))) {
            assertThat(archived.map(FileChannel.MapMode.READ_ONLY, 0, MB).isLoaded())
                    .isFalse();
        }
        assertThat(node.download(address)).isEqualTo(bytes);
    }
}
