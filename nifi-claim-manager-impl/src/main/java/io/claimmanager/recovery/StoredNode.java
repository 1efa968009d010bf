package io.claimmanager.recovery;

import io.claimmanager.config.Settings;
import io.claimmanager.disk.Disk;
import io.claimmanager.flowfile.InternedClaims;
import io.claimmanager.flowfile.References;
import io.claimmanager.flowfile.SwapDirectory;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.RecordDecoder;
import io.claimmanager.journal.RecordedState;
import io.claimmanager.journal.SharedTexts;
import io.claimmanager.journal.Snapshots;
import io.claimmanager.layout.Containers;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.apache.nifi.repository.schema.FieldCache;
import org.apache.nifi.wali.LengthDelimitedJournal;
import org.apache.nifi.wali.SnapshotRecovery;
import org.jspecify.annotations.Nullable;

/**
 * A stopped node, stock or ours, as recovery will find it. Reading one changes no file.
 *
 * @param references the FlowFiles that survive, with the tallies of the swap files that could be read
 * @param complete false if the snapshot or its journal is missing, as in a new repository
 * @param lastTransaction the highest transaction id in use
 * @param end null if the journals are NiFi's own
 */
public record StoredNode(
        References references,
        SwapSurvey swapSurvey,
        boolean complete,
        long lastTransaction,
        @Nullable JournalEnd end) {

    /** Reads a node, making its claims through the given manager. */
    public static StoredNode read(Settings settings, Disk disk, ResourceClaimManager manager) throws IOException {
        Map<ResourceClaim, ResourceClaim> seen = new HashMap<>();
        InternedClaims claims = new InternedClaims(manager, claim -> seen.computeIfAbsent(claim, first -> first));
        FieldCache texts = new SharedTexts(settings.fieldCacheCharacters());
        RepositoryRecordSerdeFactory serdes = RecordDecoder.factory(claims, texts);
        RepositoryRecordSerdeFactory hosts = new StandardRepositoryRecordSerdeFactory(claims, texts);
        JournalDirectory journals = JournalDirectory.of(disk, settings.flowFileDirectory());

        SnapshotRecovery<SerializedRepositoryRecord> snapshot =
                new Snapshots(disk, settings.flowFileDirectory(), serdes).read();
        long first = snapshot == null ? -1 : snapshot.getMaxTransactionId();
        Map<Object, SerializedRepositoryRecord> records = snapshot == null ? new HashMap<>() : snapshot.getRecords();
        Set<String> swapLocations = new HashSet<>(snapshot == null ? Set.of() : snapshot.getRecoveredSwapLocations());
        List<Long> names =
                journals.list().stream().filter(name -> name >= first).toList();

        // Our snapshot has the id that names its journal. NiFi's has the one before.
        boolean ours = names.contains(first) && !names.contains(first + 1);
        long last = first;
        for (long name : ours ? List.<Long>of() : names) {
            last = Math.max(Math.max(last, name), replayAsStock(journals, name, hosts, records, swapLocations));
        }
        RecordedState recorded = new RecordedState();
        records.values().forEach(recorded::store);
        swapLocations.forEach(recorded::addSwapFile);
        JournalEnd end = ours
                ? new JournalReplay(journals, serdes, recorded)
                        .run(names, new ContentVerifier(new Containers(settings, disk)))
                : null;

        References references = new References(
                recorded, new SwapDirectory(disk, settings.flowFileDirectory(), new InternedClaims(manager, c -> c)));
        SwapSurvey swapSurvey = SwapSurvey.take(references, ours);
        return new StoredNode(
                references,
                swapSurvey,
                snapshot != null && !names.isEmpty(),
                end == null ? last : end.transaction(),
                end);
    }

    private static long replayAsStock(
            JournalDirectory journals,
            long name,
            RepositoryRecordSerdeFactory serdes,
            Map<Object, SerializedRepositoryRecord> records,
            Set<String> swapLocations)
            throws IOException {
        try (LengthDelimitedJournal<SerializedRepositoryRecord> journal =
                new LengthDelimitedJournal<>(journals.journal(name).toFile(), serdes, null, 0)) {
            return journal.recoverRecords(records, swapLocations).getMaxTransactionId();
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "Cannot read NiFi's journal %s (%s). Nothing was changed. Restore it from a backup."
                            .formatted(journals.journal(name), e),
                    e);
        }
    }
}
