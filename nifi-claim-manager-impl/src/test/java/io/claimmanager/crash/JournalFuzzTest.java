package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.claimmanager.testkit.Logs;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.zip.CRC32C;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Damages a journal anywhere, synced or not. The node must refuse to start, naming the journal and leaving it as it
 * is, or start with the queues exactly as the last commit before the damage left them. {@code -Dfuzz.rounds} sets the rounds of each kind.
 */
class JournalFuzzTest {

    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 150);
    private static final int NOTES_REACH = 80;
    private static final long MOST_ALLOCATED = 64 << 20;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private record State(long journalLength, List<String> queues) {}

    enum Mutation {
        FLIP_A_BIT,
        TRUNCATE,
        ZERO_A_RUN,
        GARBLE_A_RUN,
        REMOVE_A_RUN,
        REPEAT_A_RUN,
        APPEND_NOISE,
        PLANT_AN_EXTREME_NUMBER;

        byte[] apply(byte[] journal, RandomGenerator random) {
            int at = random.nextInt(journal.length - 4);
            int end = at + random.nextInt(1, Math.min(journal.length - at, 1 << random.nextInt(2, 13)));
            byte[] run = Arrays.copyOfRange(journal, at, end);
            return switch (this) {
                case FLIP_A_BIT -> splice(journal, at, at + 1, new byte[] {(byte) (run[0] ^ 1 << random.nextInt(8))});
                case TRUNCATE -> Arrays.copyOf(journal, at);
                case ZERO_A_RUN -> splice(journal, at, end, new byte[run.length]);
                case GARBLE_A_RUN -> splice(journal, at, end, Contents.random(random, run.length));
                case REMOVE_A_RUN -> splice(journal, at, end, new byte[0]);
                case REPEAT_A_RUN -> splice(journal, end, end, run);
                case APPEND_NOISE ->
                    splice(journal, journal.length, journal.length, Contents.random(random, run.length));
                case PLANT_AN_EXTREME_NUMBER -> {
                    int number = Scenario.pick(random, List.of(Integer.MAX_VALUE, Integer.MIN_VALUE, -1, 1 << 30));
                    yield splice(
                            journal,
                            at,
                            at + 4,
                            ByteBuffer.allocate(4).putInt(number).array());
                }
            };
        }

        private static byte[] splice(byte[] journal, int from, int to, byte[] replacement) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            out.write(journal, 0, from);
            out.writeBytes(replacement);
            out.write(journal, to, journal.length - to);
            return out.toByteArray();
        }
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aDamagedJournalGivesARefusalOrTheWholePartBeforeTheDamage(Mutation mutation) throws IOException {
        eachSeed((rig, random) -> damageAndStart(rig, mutation, random));
    }

    /** Gets past the checksum, to the parser behind it. What such a frame says cannot be judged, so any state will do. */
    @Test
    @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void nonsenseUnderAValidChecksumGivesAClearRefusalOrAStart() throws IOException {
        eachSeed((rig, random) -> {
            TestNode.Builder settings = rig.node().archive(false);
            List<State> states = commitAndKill(rig, settings.start());
            Path journal = Census.journal(rig.home());
            byte[] bytes = Files.readAllBytes(journal);
            int frame = random.nextInt(2, states.size());
            int start = (int) states.get(frame - 1).journalLength();
            int checksum = (int) states.get(frame).journalLength() - Integer.BYTES;
            for (int changes = random.nextInt(1, 6); changes > 0; changes--) {
                bytes[checksum - random.nextInt(1, NOTES_REACH)] = (byte) random.nextInt();
            }
            CRC32C crc = new CRC32C();
            crc.update(bytes, start, checksum - start);
            Files.write(
                    journal,
                    ByteBuffer.wrap(bytes)
                            .putInt(checksum, (int) crc.getValue())
                            .array());

            long before = THREADS.getCurrentThreadAllocatedBytes();
            try {
                settings.start().close();
            } catch (IOException refusal) {
                assertThat(refusal).hasMessageMatching("(?s).*(journal|container|transaction).*");
                assertThat(journal).hasBinaryContent(bytes);
            }
            assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_ALLOCATED);
        });
    }

    private interface Round {
        void run(Rig rig, RandomGenerator random) throws IOException;
    }

    private static void eachSeed(Round round) throws IOException {
        try (Logs _ = Logs.silence()) {
            for (long seed = 0; seed < ROUNDS; seed++) {
                try (Rig rig = new Rig(seed)) {
                    round.run(rig, new SplittableRandom(seed));
                } catch (RuntimeException | AssertionError | OutOfMemoryError e) {
                    throw new AssertionError("Seed " + seed + ": " + e, e);
                }
            }
        }
    }

    private static void damageAndStart(Rig rig, Mutation mutation, RandomGenerator random) throws IOException {
        TestNode.Builder settings = rig.node().archive(false);
        List<State> states = commitAndKill(rig, settings.start());
        Path journal = Census.journal(rig.home());
        byte[] frames = Journals.frames(journal);
        // Little of the padding, so that nearly all damage falls on frames.
        byte[] sound = Arrays.copyOf(frames, frames.length + (random.nextBoolean() ? 0 : NOTES_REACH));
        byte[] damaged = mutation.apply(sound, random);
        int firstDamaged = Arrays.equals(sound, damaged) ? sound.length : Arrays.mismatch(sound, damaged);
        State lastWhole = states.reversed().stream()
                .filter(state -> state.journalLength() <= firstDamaged)
                .findFirst()
                .orElseThrow();
        Files.write(journal, damaged);

        long before = THREADS.getCurrentThreadAllocatedBytes();
        try (TestNode node = settings.start()) {
            assertThat(describe(node)).isEqualTo(lastWhole.queues());
        } catch (IOException refusal) {
            assertThat(refusal).hasMessageContaining(journal.getFileName().toString());
            assertThat(journal).hasBinaryContent(damaged);
        }
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_ALLOCATED);
    }

    /** Returns the queues at the start and after each commit. The first commits are synced, and the last are not. */
    private static List<State> commitAndKill(Rig rig, TestNode node) throws IOException {
        List<Runnable> commits = List.of(
                () -> node.ingest("a", bytes(100), bytes(200)),
                () -> Steps.rewrite(node, "a", "b", bytes(300)),
                () -> node.ingest("c", bytes(400)),
                () -> Steps.derive(node, "b", "c", bytes(500), bytes(600)),
                () -> Steps.route(node, "a", "b", "c"),
                () -> Steps.route(node, "b"));
        List<State> states = new ArrayList<>(List.of(new State(0, List.of())));
        for (Runnable commit : commits) {
            commit.run();
            states.add(new State(Journals.frames(Census.journal(rig.home())).length, describe(node)));
        }
        rig.kill(node);
        return states;
    }

    private static List<String> describe(TestNode node) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String queue : Scenario.QUEUES) {
            for (FlowFileRecord flowFile : Census.flowFiles(node, queue)) {
                lines.add("%s %d %d %s %x"
                        .formatted(
                                queue,
                                flowFile.getId(),
                                flowFile.getEntryDate(),
                                new TreeMap<>(flowFile.getAttributes()),
                                Arrays.hashCode(Census.read(node, flowFile))));
            }
        }
        return lines.stream().sorted().toList();
    }
}
