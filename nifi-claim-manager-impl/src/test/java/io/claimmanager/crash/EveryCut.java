package io.claimmanager.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.Logs;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Runs a script again and again, with the power cut at each of its changes to the disk in turn, and under each kind of
 * damage. The node must start with the queues as some step left them, and no earlier step than the last durable one.
 */
final class EveryCut {

    interface Action {
        void run(Rig rig, TestNode node) throws IOException;
    }

    private record Step(Action action, boolean durable, List<String> queues) {}

    /** What a cut does. Names are kept or reverted as a whole, and a null damage leaves it all to the seed. */
    private record Aftermath(boolean namesKept, Damage damage) {
        void apply(Rig rig) throws IOException {
            if (damage == null) {
                rig.disk().restartAfterPowerCut();
            } else {
                rig.disk().restartAfterPowerCut(() -> namesKept, file -> damage);
            }
            rig.clock().advance(Duration.ofSeconds(1));
        }
    }

    private static final List<Aftermath> AFTERMATHS = List.of(
            new Aftermath(false, Damage.LOST),
            new Aftermath(true, Damage.LOST),
            new Aftermath(true, Damage.HALVED),
            new Aftermath(true, Damage.ZEROED),
            new Aftermath(false, Damage.KEPT),
            new Aftermath(false, null));

    private final List<Step> steps = new ArrayList<>(List.of(new Step((rig, node) -> {}, true, List.of())));
    private final UnaryOperator<TestNode.Builder> settings;

    EveryCut(UnaryOperator<TestNode.Builder> settings) {
        this.settings = node -> settings.apply(node.reserve("256 KB"));
    }

    /** Adds a step that a cut may undo, and says what the queues then hold. */
    EveryCut then(Action action, Map<String, List<byte[]>> queues) {
        steps.add(new Step(action, false, describe(queues)));
        return this;
    }

    /** Adds a step that no cut may undo once it has returned, nor any step before it. */
    EveryCut thenDurably(Action action, Map<String, List<byte[]>> queues) {
        steps.add(new Step(action, true, describe(queues)));
        return this;
    }

    /** Adds a durable step that leaves the queues as they are. */
    EveryCut thenDurably(Action action) {
        steps.add(new Step(action, true, steps.getLast().queues()));
        return this;
    }

    /** Cuts at every change, from the node's very first start on. */
    void cutEverywhere() throws IOException {
        try (Logs _ = Logs.silence()) {
            int done = 0;
            for (long change = 0; done < steps.size(); change++) {
                for (Aftermath aftermath : AFTERMATHS) {
                    try (Rig rig = new Rig(change)) {
                        rig.disk().stopAfter(change);
                        done = runScript(rig);
                        aftermath.apply(rig);
                        verify(rig, done, "a cut after " + change + " changes, " + aftermath);
                    }
                }
            }
        }
    }

    /** Cuts after the last step, leaving content this damaged, and again at every change that recovery then makes. */
    void cutEverywhereInRecovery(Damage toContent) throws IOException {
        try (Logs _ = Logs.silence()) {
            boolean started = false;
            for (long change = 0; !started; change++) {
                for (Aftermath aftermath : AFTERMATHS) {
                    try (Rig rig = new Rig(change)) {
                        assertThat(runScript(rig)).isEqualTo(steps.size());
                        rig.disk().restartAfterPowerCut(() -> true, file -> isJournal(file) ? Damage.KEPT : toContent);
                        rig.disk().stopAfter(change);
                        started = run(rig, steps.subList(0, 1)) == 1;
                        aftermath.apply(rig);
                        verify(rig, steps.size(), "a cut after " + change + " changes of recovery, " + aftermath);
                    }
                }
            }
        }
    }

    static boolean isJournal(Path file) {
        return file.toString().endsWith(".journal");
    }

    private int runScript(Rig rig) throws IOException {
        return run(rig, steps);
    }

    /** Starts a node, runs steps until the disk stops, and kills it. Returns how many ended on a running disk. */
    private int run(Rig rig, List<Step> script) throws IOException {
        int done = 0;
        TestNode node = null;
        try {
            node = settings.apply(rig.node()).start();
            while (done < script.size() && !rig.disk().isStopped()) {
                script.get(done).action().run(rig, node);
                done += rig.disk().isStopped() ? 0 : 1;
            }
        } catch (IOException | RuntimeException e) {
            if (!rig.disk().isStopped()) {
                throw e;
            }
        } finally {
            rig.disk().stop();
            if (node != null) {
                node.kill();
            }
        }
        return done;
    }

    private void verify(Rig rig, int done, String cut) throws IOException {
        int floor = Math.max(0, done - 1);
        while (!steps.get(floor).durable()) {
            floor--;
        }
        List<List<String>> allowed = steps.subList(floor, Math.min(steps.size(), done + 1)).stream()
                .map(Step::queues)
                .toList();
        try (TestNode node = settings.apply(rig.node()).start()) {
            List<String> found = describe(Map.of("a", node.drain("a"), "b", node.drain("b"), "c", node.drain("c")));
            assertThat(found).as("the queues after %s, in step %d", cut, done).isIn(allowed);
        } catch (IOException | RuntimeException e) {
            throw new AssertionError("The node failed after " + cut + ", in step " + done, e);
        }
    }

    private static List<String> describe(Map<String, List<byte[]>> queues) {
        return queues.entrySet().stream()
                .flatMap(queue -> queue.getValue().stream()
                        .map(bytes -> "%s: %d bytes, hash %x"
                                .formatted(queue.getKey(), bytes.length, Arrays.hashCode(bytes))))
                .sorted()
                .toList();
    }
}
