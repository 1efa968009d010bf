package io.claimmanager.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Path;

/**
 * Stops NiFi's own repositories from starting, because they would read holes as zeros. It is a journal that names an
 * unknown serde. NiFi reaches it before it has changed anything, and prints that name in its error.
 */
public record StockGuard(JournalDirectory journals) {

    private static final String MESSAGE = "[the claim manager's. Its content files have holes, which NiFi's own"
            + " repositories would read as zeros. Run 'claim-manager uninstall' on this NiFi home first. Do not delete"
            + " this journal]";

    public boolean isUp() throws IOException {
        return journals.disk().status(file()) != null;
    }

    /** Returns when the guard is durable. */
    public void raise() throws IOException {
        // NiFi overlooks a fault that only zeros follow, so the schema is text too.
        journals.disk().replace(file(), new JournalHeader(MESSAGE, 1, MESSAGE.getBytes(US_ASCII)).toBytes());
    }

    public void lower() throws IOException {
        if (journals.disk().delete(file())) {
            journals.disk().syncDirectory(journals.path());
        }
    }

    private Path file() {
        return journals.journal(Long.MAX_VALUE);
    }
}
