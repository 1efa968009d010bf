package io.claimmanager.crash;

import static io.claimmanager.crash.Scenario.QUEUES;
import static io.claimmanager.crash.Scenario.pick;

import io.claimmanager.crash.Contents.Event;
import io.claimmanager.crash.Model.Commit;
import io.claimmanager.crash.Model.Item;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** One thread of a simulated node. It interleaves a few sessions with all else that a node does, background work too. */
final class Worker {

    private static final int MOST_SESSIONS = 3;
    private static final List<Integer> PAUSES_IN_MILLIS = List.of(5, 100, 400, 1500, 1500, 6000, 6000, 25_000);
    private static final Duration LONGER_THAN_ANY_GRACE = Duration.ofSeconds(6);

    private final List<Transaction> open = new ArrayList<>();
    private final Touches touches = new Touches();
    private final Simulation simulation;
    private final Rig rig;
    private final Model model;
    private final TestNode node;
    private final RandomGenerator random;
    private List<Item> newest = List.of();

    Worker(Simulation simulation, TestNode node, RandomGenerator random) {
        this.simulation = simulation;
        this.rig = simulation.rig;
        this.model = simulation.model;
        this.node = node;
        this.random = random;
    }

    void step() throws IOException {
        int roll = random.nextInt(100);
        if (roll < 72) {
            useSession();
        } else if (roll < 82) {
            letTimePass();
        } else if (roll < 87) {
            rig.scheduler().run(pick(random, rig.scheduler().names()));
        } else if (roll < 90) {
            simulation.tally.add(
                    "swapped out",
                    node.swapOut(pick(random, QUEUES), random.nextInt(1, 6)).size());
        } else if (roll < 92) {
            barrier("checkpoint", node::checkpoint);
        } else {
            useProvenance(roll < 96);
        }
    }

    /** Ends the sessions that are still open. */
    void finish() {
        open.forEach(Transaction::rollBack);
    }

    private void useSession() throws IOException {
        if (open.isEmpty() || (open.size() < MOST_SESSIONS && random.nextInt(4) == 0)) {
            // Following the last commit makes content that dies before any barrier has covered it.
            Item next = newest.isEmpty() || random.nextBoolean() ? null : pick(random, newest);
            open.add(new Transaction(node, simulation.contents, touches, random, next));
        }
        Transaction transaction = pick(random, open);
        try {
            transaction.act();
        } catch (RuntimeException e) {
            open.remove(transaction);
            transaction.rollBack();
            throw e;
        }
        int roll = random.nextInt(20);
        if (roll < 11) {
            open.remove(transaction);
            transaction.commit(model, simulation.scenario);
            simulation.tally.add("commits", 1);
            newest = transaction.leaves();
            reclaimAheadOfTheBarrier();
        } else if (roll < 13) {
            open.remove(transaction);
            transaction.rollBack();
        }
    }

    /** A reclaimer wakes as soon as it has work. And the barrier's thread may be held up while the others go on. */
    private void reclaimAheadOfTheBarrier() throws IOException {
        int roll = random.nextInt(16);
        if (roll < 2) {
            for (int i = 0; i < 3; i++) { // to seal a segment, to notice its dead ranges, and to punch them
                rig.clock().advance(LONGER_THAN_ANY_GRACE);
                for (String step : List.of("Sealer", "Sweeper", "Reclaimer", "Trimmer")) {
                    rig.scheduler().run(step);
                }
            }
        } else if (roll < 10) {
            rig.scheduler().run("Reclaimer");
        }
    }

    private void letTimePass() throws IOException {
        Duration pause = Duration.ofMillis(pick(random, PAUSES_IN_MILLIS));
        Call pass = () -> {
            rig.clock().advance(pause);
            rig.scheduler().shuffle(random);
            rig.scheduler().elapse(pause);
        };
        // With several threads, another may have taken the barrier's step and not finished it.
        if (pause.toSeconds() >= 1 && simulation.scenario.threads() == 1) {
            barrier("a second passes", pass);
        } else {
            pass.run();
        }
    }

    private interface Call {
        void run() throws IOException;
    }

    /** Makes a call after which all earlier commits must be durable. */
    private void barrier(String name, Call call) throws IOException {
        Commit barrier = new Commit();
        barrier.actions.add(name);
        model.calling(barrier);
        call.run();
        barrier.durableOnReturn = simulation.isUntroubled(); // a step may keep its failure to itself
        model.returned(barrier);
    }

    private void useProvenance(boolean replay) throws IOException {
        Event event = simulation.contents.anyEvent(random).orElse(null);
        if (event != null && replay) {
            replay(event);
        } else if (event != null) {
            touches.touch(event.address());
            simulation.download(node, event);
        }
    }

    private void replay(Event event) throws IOException {
        Item item = new Item(simulation.contents.newVersion(event.bytes()), pick(random, QUEUES));
        Commit commit = new Commit();
        commit.actions.add("REPLAY " + event.address());
        commit.leaves.add(item);
        model.calling(commit);
        Map<String, String> attributes = Map.of(Contents.VERSION, Long.toString(item.version()));
        if (node.replay(event.address(), item.queue(), attributes).isPresent()) {
            commit.durableOnReturn = simulation.scenario.waits(true);
            simulation.tally.add("replays", 1);
        } else {
            commit.leaves.clear();
            simulation.tally.add("replays refused", 1);
        }
        model.returned(commit);
    }
}
