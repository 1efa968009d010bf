package io.claimmanager.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens what a killed node of each released format left behind. These samples are never regenerated. */
class StoredFormatTest {

    @TempDir
    Path home;

    @Test
    void format1OpensWholeAndKeepsItsHoleUnreadable() throws IOException, URISyntaxException {
        copy(Path.of(getClass().getResource("/stored/format-1").toURI()));

        try (TestNode node = TestNode.ours(home).start()) {
            assertThat(node.isAvailable(new Address("default", "606", "1798904623775-4296578986", 160, 30_000)))
                    .isFalse();
            assertThat(node.drain("a"))
                    .map(bytes -> new String(bytes, UTF_8))
                    .containsExactlyInAnyOrder(
                            "in the snapshot\n".repeat(10),
                            "after a hole\n".repeat(10),
                            "below the watermark\n".repeat(10),
                            "above the watermark\n".repeat(10));
            assertThat(node.bulletins()).isEmpty();
        }
    }

    @Test
    void format2OpensWholeAndKeepsItsHoleUnreadable() throws IOException, URISyntaxException {
        copy(Path.of(getClass().getResource("/stored/format-2").toURI()));

        try (TestNode node = TestNode.ours(home).start()) {
            assertThat(node.isAvailable(new Address("default", "944", "1798912124109-4296338435", 140, 16_000)))
                    .isFalse();
            assertThat(node.drain("a"))
                    .map(bytes -> new String(bytes, UTF_8))
                    .containsExactlyInAnyOrder(
                            "before a hole\n".repeat(10), "after a hole\n".repeat(10), "over the zeros\n".repeat(10));
            assertThat(node.bulletins()).isEmpty();
        }
    }

    private void copy(Path sample) throws IOException {
        try (Stream<Path> files = Files.walk(sample)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = home.resolve(sample.relativize(file).toString());
                Files.createDirectories(target.getParent());
                Files.copy(file, target);
            }
        }
    }
}
