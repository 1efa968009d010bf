package io.claimmanager.api;

/**
 * A manager's figures at one moment.
 *
 * @param awaitingSync marked claims that no successful barrier has covered yet
 * @param awaitingFreeze marked claims that a barrier has covered, but that are still writable
 * @param destructable claims that are ready to be drained
 * @param drained claims that drains have delivered since the manager was made
 * @param underflows decrements, since the manager was made, of a claim that had no claimant
 */
public record ClaimStatistics(int awaitingSync, int awaitingFreeze, int destructable, long drained, long underflows) {}
