package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What survivors keep on the machine's own disk, in blocks as {@code du} counts them, directories included. */
@EnabledOnOs(OS.LINUX)
class SurvivorsTest extends NodeCase {
    private static final int MOST_FOR_A_SMALL_ONE = 16 * KB;

    @TempDir
    Path home;

    @BeforeEach
    void requireHoles() throws IOException {
        Path probe = Files.write(home.resolve("probe"), Payloads.of(KB));
        assumeTrue(new LocalDisk().punchHole(probe, 0, Disk.BLOCK), "The temporary directory cannot have holes");
    }

    @ParameterizedTest
    @CsvSource({"1, 10485760, false", "1, 10485760, true", "999, 1024, false", "999, 1024, true"})
    void aSmallSurvivorKeepsAtMostSixteenKilobytes(int droppedAfterEach, int droppedSize, boolean swappedOut)
            throws IOException {
        assertThat(bytesPerSurvivor(new Sieve(12, KB, droppedAfterEach, droppedSize), swappedOut))
                .isLessThanOrEqualTo(MOST_FOR_A_SMALL_ONE);
    }

    @ParameterizedTest
    @CsvSource({"200001, 1000000", "1000001, 90000", "1000001, 150000", "3000001, 3000000"})
    void aLargeSurvivorKeepsAtMostATenthMoreThanItsBytes(int size, int droppedSize) throws IOException {
        assertThat(bytesPerSurvivor(new Sieve(12, size, 1, droppedSize), false))
                .isBetween((long) size, size + size / 10L);
    }

    @Test
    void survivorsThatWereSwappedOutBeforeARestartAreTrimmedAfterIt() throws IOException {
        start(onRealDisk(home).archive(false));
        List<byte[]> kept = new Sieve(12, KB, 1, MB).run(node);
        node.swapOut("a", kept.size());

        restart();
        settle();

        assertThat(content().du() / kept.size()).isLessThanOrEqualTo(MOST_FOR_A_SMALL_ONE);
        assertSameContents(node.drain("a"), kept);
    }

    /** Runs on real threads and real time, and prints the figures. */
    @Tag("long")
    @ParameterizedTest
    @CsvSource({"1, 10485760, false", "1, 10485760, true", "999, 1024, false", "999, 1024, true"})
    void aHundredSurvivorsKeepLessThanOnStock(int droppedAfterEach, int droppedSize, boolean swappedOut)
            throws Exception {
        Sieve sieve = new Sieve(100, KB, droppedAfterEach, droppedSize);

        long ours = bytesPerSurvivorAfterTwentySeconds(TestNode.ours(home.resolve("ours")), sieve, swappedOut);
        long stock = bytesPerSurvivorAfterTwentySeconds(stock(home.resolve("stock")), sieve, swappedOut);

        System.out.printf("%s, swapped out %s: ours %d bytes each, stock %d%n", sieve, swappedOut, ours, stock);
        assertThat(ours).isLessThanOrEqualTo(MOST_FOR_A_SMALL_ONE).isLessThan(stock);
    }

    private long bytesPerSurvivor(Sieve sieve, boolean swappedOut) throws IOException {
        start(onRealDisk(home).archive(false));
        return measure(sieve, swappedOut, 0, this::settle);
    }

    /** Leaves out the 1,024 empty sections that stock makes at start-up. */
    private long bytesPerSurvivorAfterTwentySeconds(TestNode.Builder settings, Sieve sieve, boolean swappedOut)
            throws IOException {
        start(settings.archive(false));
        return measure(sieve, swappedOut, content().du(), () -> {
            node.checkpoint(); // stock releases nothing before one
            await().pollDelay(Duration.ofSeconds(20))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> true);
        });
    }

    private interface Pause {
        void run() throws IOException;
    }

    private long measure(Sieve sieve, boolean swappedOut, long baseline, Pause pause) throws IOException {
        List<byte[]> kept = sieve.run(node);
        if (swappedOut) {
            node.swapOut("a", kept.size());
        }
        pause.run();
        long held = content().du() - baseline;
        assertSameContents(node.drain("a"), kept);
        return held / kept.size();
    }
}
