package io.claimmanager.cli;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.LocalDisk;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Puts the NAR in a home and selects our repositories. The properties change last, once the NAR is there. */
final class Installer {
    private final Home home;
    private final Selection installed;
    private final Settings settings;
    private final Changes changes = new Changes(new LocalDisk());

    /** Works out the changes, or throws if the node could not start with them. */
    Installer(Home home, Nar nar) throws IOException {
        this.home = home;
        Selection now = new Selection(home.properties());
        now.requireKnown();
        installed = new Selection(now.installed());
        settings = installed.settings(home);

        placeNar(nar);
        if (now.isStock()) {
            changes.backUp(home);
        }
        changes.edit(home, installed.properties());
    }

    void describe(PrintWriter out, PrintWriter err) {
        out.println(changes.isEmpty() ? "Already installed. Nothing would change." : "Installing would:");
        changes.describe(out);
        warn(err);
    }

    void run(PrintWriter out, PrintWriter err) throws IOException {
        if (changes.isEmpty()) {
            out.println("Already installed. Nothing changed.");
        } else {
            // NiFi's bootstrap restarts a node that dies, and could do so halfway through.
            new RunningNode(home, settings).requireStopped();
            changes.requireWritable();
            out.println("Installing:");
            changes.apply(out);
            out.println("Done. Start NiFi.");
        }
        warn(err);
    }

    private void placeNar(Nar nar) throws IOException {
        Path target = home.narDirectory().resolve("%s-%s.nar".formatted(nar.id(), nar.version()));
        List<Nar> present = home.nars();
        if (!Files.exists(target) || Files.mismatch(nar.file(), target) >= 0) {
            changes.copy(nar.file(), target, home.jars().getFirst());
        }
        for (Nar other : present) {
            if (other.isOurs() && !other.file().equals(target)) {
                changes.remove(other.file());
            }
        }
    }

    private void warn(PrintWriter err) {
        installed.conflicts(home).forEach(conflict -> err.println("Warning: " + Text.printable(conflict)));
    }
}
