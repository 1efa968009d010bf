package io.claimmanager.crash;

import io.claimmanager.disk.LocalDisk;
import io.claimmanager.journal.JournalDirectory;
import io.claimmanager.journal.JournalReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.StandardResourceClaimManager;

/** Tells a journal's frames from the zeros that are written ahead of them. */
final class Journals {

    private Journals() {}

    /** Returns a journal's bytes up to the end of its last whole frame. */
    static byte[] frames(Path journal) throws IOException {
        JournalDirectory directory =
                JournalDirectory.of(new LocalDisk(), journal.getParent().getParent());
        long name = Long.parseLong(journal.getFileName().toString().replace(".journal", ""));
        try (JournalReader reader = new JournalReader(
                directory, name, new StandardRepositoryRecordSerdeFactory(new StandardResourceClaimManager()))) {
            long end = 0;
            while (reader.next() != null) {
                end = reader.position();
            }
            return Arrays.copyOf(Files.readAllBytes(journal), (int) end);
        }
    }
}
