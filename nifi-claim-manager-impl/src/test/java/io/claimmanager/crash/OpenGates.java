package io.claimmanager.crash;

import io.claimmanager.sync.Barrier;
import io.claimmanager.sync.SyncState;
import io.claimmanager.usage.DestructionRule;
import io.claimmanager.usage.Usage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Stand-ins for an {@link AlteredProduct} that destroys content too early. */
public final class OpenGates {

    private OpenGates() {}

    public static CompletionStage<Void> next(Barrier barrier) {
        return CompletableFuture.completedFuture(null);
    }

    public static void settle(Barrier barrier) {}

    public static boolean isSettled(DestructionRule rule, Usage usage) {
        return true;
    }

    public static boolean mayPunch(DestructionRule rule, long transaction) {
        return rule.isOpen();
    }

    public static long settled(SyncState state) {
        return state.durable();
    }
}
