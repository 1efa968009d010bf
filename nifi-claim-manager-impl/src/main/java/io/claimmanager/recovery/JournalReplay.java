package io.claimmanager.recovery;

import io.claimmanager.journal.Frame;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.JournalReader;
import io.claimmanager.journal.Notes;
import io.claimmanager.journal.RecordedState;
import io.claimmanager.sync.ContentCheck;
import io.claimmanager.sync.SegmentAddress;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.jspecify.annotations.Nullable;

/**
 * Finds the longest prefix of our journals that is whole, and applies it. Changes no file.
 *
 * <p>Transactions up to the last watermark are trusted: their content may rightly be gone. Each later one must have
 * content that matches its checksums. None is skipped, because a later transaction may build on it.
 */
final class JournalReplay {

    private record Pending(Frame frame, JournalReader reader, long journal, long end) {}

    private final JournalDirectory journals;
    private final RepositoryRecordSerdeFactory serdes;
    private final RecordedState recorded;
    private final Deque<Pending> unverified = new ArrayDeque<>();
    private final Map<SegmentAddress, ContentCheck> unfinished = new HashMap<>();
    private Notes.@Nullable Opening opening;
    private @Nullable Pending lastKept;

    JournalReplay(JournalDirectory journals, RepositoryRecordSerdeFactory serdes, RecordedState recorded) {
        this.journals = journals;
        this.serdes = serdes;
        this.recorded = recorded;
    }

    /** Replays the journals from the one that the snapshot was taken with. */
    JournalEnd run(List<Long> names, ContentVerifier content) throws IOException {
        scan(names);
        Pending trusted = Objects.requireNonNull(lastKept);
        List<ContentCheck> verified = new ArrayList<>();
        String fault = null;
        while (fault == null && !unverified.isEmpty()) {
            List<ContentCheck> checks = unverified.getFirst().frame.notes().checks();
            fault = content.findFault(checks);
            if (fault == null) {
                checks.stream().filter(check -> !check.pieces().isEmpty()).forEach(verified::add);
                keep(unverified.removeFirst());
            }
        }
        long undone = unverified.stream()
                .filter(pending -> pending.frame.records().hasRemaining())
                .count();
        Pending last = Objects.requireNonNull(lastKept);
        return new JournalEnd(
                Objects.requireNonNull(opening),
                last.frame.transaction(),
                new JournalEnd.Position(trusted.journal, trusted.end),
                new JournalEnd.Position(last.journal, last.end),
                Map.copyOf(unfinished),
                verified,
                undone,
                fault);
    }

    private void scan(List<Long> names) throws IOException {
        long last = names.getFirst() - 1;
        long journal = names.getFirst();
        long end = 0;
        long durable = names.getFirst() + 1; // a journal's opening is durable before its snapshot
        for (long name : names) {
            try (JournalReader reader = new JournalReader(journals, name, serdes)) {
                for (Frame frame = name == last + 1 ? reader.next() : null; frame != null; frame = reader.next()) {
                    last = frame.transaction();
                    journal = name;
                    end = reader.position();
                    unverified.add(new Pending(frame, reader, name, end));
                    long trusted = Math.max(frame.notes().watermark(), names.getFirst() + 1);
                    while (!unverified.isEmpty() && unverified.getFirst().frame.transaction() <= trusted) {
                        keep(unverified.removeFirst());
                    }
                }
                durable = Math.max(durable, reader.highestLaterWatermark());
            }
        }
        if (durable > last) {
            throw new IOException(("The journal %s is damaged after byte %d, in a part that had been synced, so this"
                            + " is not what a power cut does. Nothing was changed. Restore both repositories from"
                            + " one backup, or see 'A damaged journal' in docs/troubleshooting.md to go on without the"
                            + " later commits.")
                    .formatted(journals.journal(journal), end));
        }
    }

    private void keep(Pending pending) throws IOException {
        Notes notes = pending.frame.notes();
        if (notes.opening() != null) {
            opening = notes.opening();
            unfinished.clear();
        }
        notes.checks().forEach(check -> unfinished.put(check.segment(), check));
        try {
            pending.reader.decode(pending.frame, recorded::apply);
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "Cannot read transaction %d of %s (%s). Nothing was changed."
                            .formatted(pending.frame.transaction(), journals.journal(pending.journal), e),
                    e);
        }
        lastKept = pending;
    }
}
