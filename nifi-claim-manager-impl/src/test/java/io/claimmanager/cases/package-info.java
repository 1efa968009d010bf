/**
 * Faults that NiFi's users have met, and what an operator is promised, each tried on a whole node through NiFi's own
 * sessions and queues. Start at {@link io.claimmanager.cases.NodeCase}.
 */
package io.claimmanager.cases;
