package io.claimmanager.trial;

import java.util.Set;

/**
 * What became of the data that a flow had accepted.
 *
 * @param lost accepted, and never delivered
 * @param damaged delivered with wrong bytes, accepted or not
 */
public record Outcome(int accepted, Set<Payload> lost, Set<Payload> damaged) {
    public boolean isFlawless() {
        return lost.isEmpty() && damaged.isEmpty();
    }
}
