package io.claimmanager.reclaim;

import io.claimmanager.api.ClaimManager;
import io.claimmanager.config.Settings;
import io.claimmanager.content.ReadHandles;
import io.claimmanager.status.Alerts;
import io.claimmanager.usage.DestructionRule;
import io.claimmanager.usage.Usages;
import java.time.Duration;
import java.time.InstantSource;

/**
 * What all parts of reclaiming share.
 *
 * @param patience how long a step, or a writer, may wait for something to happen
 */
public record ReclaimContext(
        Settings settings,
        InstantSource clock,
        Duration patience,
        ClaimManager manager,
        Usages usages,
        DestructionRule rule,
        ReadHandles handles,
        FileLocks locks,
        Tally tally,
        Alerts alerts) {}
