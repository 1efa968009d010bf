package io.claimmanager.journal;

import io.claimmanager.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NiFi's {@code journals} directory, in which each journal is named by a transaction id. */
public record JournalDirectory(Disk disk, Path path) {

    private static final Pattern JOURNAL = Pattern.compile("(\\d{1,18})\\.journal");
    private static final Pattern JOURNAL_PART =
            Pattern.compile("(\\d{1,18})\\.journal(?:\\.new)?|overflow-(\\d{1,18})");

    public static JournalDirectory of(Disk disk, Path flowFileDirectory) {
        return new JournalDirectory(disk, flowFileDirectory.resolve("journals"));
    }

    /** Returns the journals' names in order, without the {@link StockGuard}. */
    public List<Long> list() throws IOException {
        return disk.list(path).stream()
                .map(JOURNAL::matcher)
                .filter(Matcher::matches)
                .map(name -> Long.valueOf(name.group(1)))
                .sorted()
                .toList();
    }

    public Path journal(long name) {
        return path.resolve(name + ".journal");
    }

    public Path overflow(long name) {
        return path.resolve("overflow-" + name);
    }

    /** Deletes what a snapshot has made needless: every journal but its own, with their overflow files. */
    public void deleteAllBut(long name) throws IOException {
        for (String file : disk.list(path)) {
            Matcher part = JOURNAL_PART.matcher(file);
            if (part.matches() && Long.parseLong(part.group(part.group(1) == null ? 2 : 1)) != name) {
                disk.deleteTree(path.resolve(file));
            }
        }
    }
}
