package io.claimmanager.cli;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.offline.Handover;
import io.claimmanager.offline.Leftovers;
import io.claimmanager.offline.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;

/** Takes a home back to stock: first the data, then the properties, and last the NAR and the backup. */
final class Uninstaller {
    private final Home home;
    private final Settings settings;
    private final Handover handover;
    private final Leftovers leftovers;
    private final Changes changes = new Changes(new LocalDisk());

    Uninstaller(Home home, Progress progress) throws IOException {
        this.home = home;
        Selection now = new Selection(home.properties());
        settings = now.settings(home);
        Disk disk = new InheritingDisk(new LocalDisk());
        handover = new Handover(settings, disk, InstantSource.system(), progress);
        leftovers = new Leftovers(settings, disk);

        boolean backedUp = Files.exists(home.backup());
        changes.edit(home, now.uninstalled(backedUp ? PropertiesFile.read(home.backup()) : null));
        for (Nar nar : home.nars()) {
            if (nar.isOurs()) {
                changes.remove(nar.file());
            }
        }
        if (backedUp) {
            changes.remove(home.backup());
        }
    }

    void describe(PrintWriter out) throws IOException {
        if (begin(out, "Uninstalling would:")) {
            print(handover.plan(), out);
            changes.describe(out);
        }
    }

    void run(PrintWriter out) throws IOException {
        changes.requireWritable();
        if (!begin(out, "Uninstalling:")) {
            return;
        }
        handover.run(done -> {
            print(done, out);
            changes.apply(out);
        });
        for (Path kept : leftovers.keptAside()) {
            out.println(Text.printable("Recovery has kept data aside in " + kept
                    + ". NiFi will neither use nor delete it: do so when you no longer need it."));
        }
        out.println("Done. The node is back on NiFi's own repositories.");
    }

    /** Returns false if there is nothing to do. */
    private boolean begin(PrintWriter out, String heading) throws IOException {
        if (changes.isEmpty() && !leftovers.exist()) {
            out.println("Not installed. Nothing to do.");
            return false;
        }
        new RunningNode(home, settings).requireStopped();
        out.println(heading);
        return true;
    }

    private static void print(Handover.Plan plan, PrintWriter out) {
        if (plan.recoverable()) {
            out.println("  recover the FlowFile repository and write a checkpoint");
        }
        if (plan.holedFiles() > 0) {
            out.println("  replace %s with holes by plain copies of what is still queued (%s)"
                    .formatted(Text.count(plan.holedFiles(), "content file"), Text.size(plan.bytesToCopy())));
        }
    }
}
