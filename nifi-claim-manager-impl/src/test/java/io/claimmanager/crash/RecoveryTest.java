package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The journal reaches the disk, and the content of its last commits does not. */
class RecoveryTest extends OnARig {

    private static final byte[] SAFE = bytes(20_000);
    private static final byte[] FIRST = bytes(30_000);
    private static final byte[] SECOND = bytes(80_000);
    private static final byte[] THIRD = bytes(40_000);

    private Address second;

    @BeforeEach
    void startWithAFileForEachFlowFile() throws IOException {
        settings.segmentSize("1 KB");
        start();
    }

    @ParameterizedTest
    @EnumSource(names = "KEPT", mode = EnumSource.Mode.EXCLUDE)
    void theFirstDamagedCommitIsUndoneWithAllAfterIt(Damage damage) throws IOException {
        rewriteThreeTimesAndDamageTheSecond(damage);

        start();

        assertThat(node.drain("b")).containsExactly(FIRST);
        assertThat(node.drain("a")).isEmpty();
        assertThat(node.drain("c")).isEmpty();
    }

    @Test
    void oneWrongBitIsEnough() throws IOException {
        rewriteThreeTimesAndDamageTheSecond(Damage.KEPT);
        byte[] content = Files.readAllBytes(node.file(second));
        content[content.length - 1] ^= 1;
        Files.write(node.file(second), content);

        start();

        assertThat(node.drain("b")).containsExactly(FIRST);
    }

    @Test
    void whatIsUndoneIsKeptAsideAndLogged() throws IOException {
        rewriteThreeTimesAndDamageTheSecond(Damage.ZEROED);
        byte[] journal = Journals.frames(Census.journal(rig.home()));

        start();

        Path aside = node.flowFileDirectory().resolve("recovery");
        byte[] end = Arrays.copyOfRange(journal, journal.length - 200, journal.length);
        assertThat(logs.lines())
                .filteredOn(line -> line.startsWith("WARN"))
                .singleElement()
                .asString()
                .contains(aside.toString(), " 2 ");
        cutAndStart();
        assertThat(Census.files(aside))
                .anySatisfy(file -> assertThat(Files.readAllBytes(file)).containsSequence(end));
    }

    @Test
    void aKillUndoesNothingAndKeepsNothingAside() throws IOException {
        rewriteThreeTimesAndDamageTheSecond(Damage.KEPT);

        start();

        assertThat(node.drain("a")).containsExactly(THIRD);
        assertThat(logs.lines()).noneMatch(line -> line.startsWith("WARN") || line.startsWith("ERROR"));
        assertThat(Census.files(node.flowFileDirectory()))
                .noneMatch(file -> file.toString().contains("/recovery/"));
    }

    @Test
    void theContentOfAnUndoneCommitIsUnavailable() throws IOException {
        settings.archive(true);
        rewriteThreeTimesAndDamageTheSecond(Damage.ZEROED);

        start();

        assertThat(node.isAvailable(second)).isFalse();
        assertThat(node.replay(second, "c")).isEmpty();
        assertThatThrownBy(() -> node.download(second)).isInstanceOf(ContentNotFoundException.class);
    }

    @Test
    void anErrorWhileReadingContentIsNoEvidenceAgainstACommit() throws IOException {
        rewriteThreeTimesAndDamageTheSecond(Damage.KEPT);
        disk.on(Operation.READ).under(node.file(second)).times(1).fail();

        assertThatThrownBy(this::start).hasStackTraceContaining("Input/output error");
        start();

        assertThat(node.drain("a")).containsExactly(THIRD);
    }

    @Test
    void onlyTheContentOfTheUnsyncedTailIsRead() throws IOException {
        for (int i = 0; i < 50; i++) {
            node.ingest("c", SAFE);
        }
        List<Path> old = Census.files(node.contentDirectory());
        rig.pass(Duration.ofSeconds(30));
        node.ingest("c", SAFE);
        node.ingest("a", SAFE);
        Path tail = node.file(Address.of(Steps.rewrite(node, "a", "b", FIRST)));
        rig.kill(node);
        Set<Path> opened = segmentsAt(Operation.OPEN);
        Set<Path> read = segmentsAt(Operation.READ);

        start();

        assertThat(read).containsExactly(tail);
        assertThat(opened).doesNotContainAnyElementsOf(old);
    }

    private Set<Path> segmentsAt(Operation operation) {
        Set<Path> segments = ConcurrentHashMap.newKeySet();
        disk.on(operation)
                .where(file -> file.getFileName().toString().matches("\\d+-\\d+"))
                .run(segments::add);
        return segments;
    }

    private void rewriteThreeTimesAndDamageTheSecond(Damage damage) throws IOException {
        node.ingest("a", SAFE);
        Steps.rewrite(node, "a", "b", FIRST);
        second = Address.of(Steps.rewrite(node, "b", "c", SECOND));
        Steps.rewrite(node, "c", "a", THIRD);
        rig.kill(node);
        disk.restartAfterPowerCut(() -> true, file -> file.equals(node.file(second)) ? damage : Damage.KEPT);
    }
}
