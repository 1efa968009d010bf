package io.claimmanager.api;

import java.util.concurrent.CompletionStage;

/**
 * Makes everything that a FlowFile repository has recorded so far durable.
 *
 * <p>Each method returns a stage that completes when a barrier that <em>began after the call</em> has succeeded, and
 * completes exceptionally if that barrier fails. Calls made before the same barrier begins share it, and may get the
 * same stage.
 */
@FunctionalInterface
public interface SyncBarrier {

    /** Asks for a barrier in the repository's own time. Never blocks. */
    CompletionStage<Void> next();

    /** Asks for a barrier at once, because the caller is about to wait for it. May run it on the calling thread. */
    default CompletionStage<Void> now() {
        return next();
    }
}
