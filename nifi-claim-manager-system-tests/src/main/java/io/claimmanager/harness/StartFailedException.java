package io.claimmanager.harness;

/** NiFi did not come up. The message holds the errors that it logged. */
public final class StartFailedException extends RuntimeException {
    StartFailedException(String message) {
        super(message);
    }
}
