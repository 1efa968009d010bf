package io.claimmanager.cli;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.flowfile.SwapDirectory;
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
    private final Changes changes;
    private final String farewell;

    private Uninstaller(Home home, Progress progress, Changes changes, String farewell) throws IOException {
        this.home = home;
        this.changes = changes;
        this.farewell = farewell;
        settings = new Selection(home.properties()).settings(home);
        Disk disk = new InheritingDisk(new LocalDisk());
        handover = new Handover(settings, disk, InstantSource.system(), progress);
        leftovers = new Leftovers(settings, disk);
    }

    static Uninstaller ofData(Home home, Progress progress) throws IOException {
        return new Uninstaller(
                home, progress, new Changes(new LocalDisk()), "Select NiFi's own repositories before the next start.");
    }

    static Uninstaller ofEverything(Home home, Progress progress) throws IOException {
        Changes changes = new Changes(new LocalDisk());
        Selection now = new Selection(home.properties());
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
        return new Uninstaller(home, progress, changes, "The node is back on NiFi's own repositories.");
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
            out.println(Text.printable("Recovery has kept data aside in " + kept + ". "
                    + (kept.endsWith(SwapDirectory.UNCLAIMED)
                            ? "NiFi does not know these swap files, and will reclaim their content when it starts."
                            : "NiFi will neither use nor delete it: do so when you no longer need it.")));
        }
        out.println("Done. " + farewell);
    }

    /** Returns false if there is nothing to do. */
    private boolean begin(PrintWriter out, String heading) throws IOException {
        if (changes.isEmpty() && !leftovers.exist()) {
            out.println("There is nothing to uninstall.");
            return false;
        }
        if (!leftovers.exist()) {
            out.println("The repositories show no sign of the claim manager. If it has run here, their volumes are not"
                    + " mounted: mount them, and run this again.");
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
