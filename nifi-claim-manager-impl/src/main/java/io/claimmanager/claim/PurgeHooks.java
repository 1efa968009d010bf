package io.claimmanager.claim;

import io.claimmanager.api.PurgeHook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The hooks of one manager. */
final class PurgeHooks {

    private final List<PurgeHook> hooks = new CopyOnWriteArrayList<>();

    void add(PurgeHook hook) {
        hooks.add(hook);
    }

    /** Runs every hook, whatever the earlier ones throw. */
    void runAll() {
        List<Exception> failures = new ArrayList<>();
        for (PurgeHook hook : hooks) {
            try {
                hook.onPurge();
            } catch (IOException | RuntimeException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            IllegalStateException failure = new IllegalStateException(
                    "The claims were purged, but a purge hook failed", failures.removeFirst());
            failures.forEach(failure::addSuppressed);
            throw failure;
        }
    }
}
