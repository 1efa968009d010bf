package io.claimmanager.flowfile;

import org.apache.nifi.controller.repository.ResourceClaimReference;
import org.jspecify.annotations.Nullable;

/** A FlowFile in memory, or a swap file, as NiFi's diagnostics list it. */
record Reference(
        @Nullable String queue,
        @Nullable String uuid,
        @Nullable String swapLocation) implements ResourceClaimReference {

    @Override
    public @Nullable String getQueueIdentifier() {
        return queue;
    }

    @Override
    public boolean isSwappedOut() {
        return swapLocation != null;
    }

    @Override
    public @Nullable String getFlowFileUuid() {
        return uuid;
    }

    @Override
    public @Nullable String getSwapLocation() {
        return swapLocation;
    }

    @Override
    public String toString() {
        return isSwappedOut()
                ? "Swap File[location=" + swapLocation + ", queue=" + queue + "]"
                : "FlowFile[uuid=" + uuid + ", queue=" + queue + "]";
    }
}
