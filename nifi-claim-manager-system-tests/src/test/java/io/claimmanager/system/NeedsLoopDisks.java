package io.claimmanager.system;

import static org.junit.jupiter.api.Assumptions.abort;

import io.claimmanager.harness.LoopDisk;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Where loop disks cannot be made, skips a test class and says why. With {@code CI=true} it fails it instead. */
final class NeedsLoopDisks implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        LoopDisk.obstacle().ifPresent(obstacle -> {
            if (Boolean.parseBoolean(System.getenv("CI"))) {
                throw new IllegalStateException(obstacle + " With CI=true this test must run.");
            }
            System.out.println("Skipping " + context.getDisplayName() + ": " + obstacle);
            abort(obstacle);
        });
    }
}
