package io.claimmanager.demo;

import io.claimmanager.harness.LoopDisk;
import io.claimmanager.harness.Loopback;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Repositories;
import io.claimmanager.trial.Outcome;
import io.claimmanager.trial.Power;
import io.claimmanager.trial.PowerCutTrial;
import java.io.PrintStream;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** The same power cut under stock and under ours, each with its shipped settings. */
final class PowerCutDemo {
    private static final int DISK_MEGABYTES = 2048;

    private final PrintStream out;

    PowerCutDemo(PrintStream out) {
        this.out = out;
    }

    /** Returns whether ours lost and damaged nothing. */
    boolean cutAfter(int requests) {
        Optional<String> obstacle = LoopDisk.obstacle();
        if (obstacle.isPresent()) {
            out.println(obstacle.get());
            return false;
        }
        out.println("Clients post to ListenHTTP. The flow delivers half at once and keeps half queued.");
        out.printf("After %,d answers, the scratch ext4 disk under both repositories loses power.%n%n", requests);
        Outcome stock = trial("stock NiFi", Repositories.STOCK, requests);
        Outcome ours = trial("the claim manager", Repositories.OURS, requests);

        out.printf("%n%-24s %8s %8s%n", "", "stock", "ours");
        row("Answered 200", stock, ours, Outcome::accepted);
        row("Lost", stock, ours, outcome -> outcome.lost().size());
        row("Came out damaged", stock, ours, outcome -> outcome.damaged().size());
        return ours.isFlawless();
    }

    private Outcome trial(String name, Repositories repositories, int requests) {
        out.println("On " + name + ": boot, post, cut, boot again, drain, check every byte...");
        return Loopback.isolated(() -> {
            try (LoopDisk disk = LoopDisk.create(LoopDisk.Format.EXT4, DISK_MEGABYTES);
                    NiFiHome home = NiFiHome.scratch().use(repositories);
                    NiFiNode node = new NiFiNode(home)) {
                Power power = new Power(home, disk);
                PowerCutTrial trial = new PowerCutTrial(node.start(), power);
                disk.sync(); // as on a node that has been up for a while
                return trial.cutAfter(requests);
            }
        });
    }

    private void row(String label, Outcome stock, Outcome ours, ToIntFunction<Outcome> figure) {
        out.printf("%-24s %,8d %,8d%n", label, figure.applyAsInt(stock), figure.applyAsInt(ours));
    }
}
