package io.claimmanager.api;

import java.io.IOException;

/** Discards whatever its owner keeps for claims, once a manager has forgotten them all. */
@FunctionalInterface
public interface PurgeHook {

    /** Runs on the thread that called {@link ClaimManager#purge()}, with none of the manager's locks held. */
    void onPurge() throws IOException;
}
