/**
 * Runs NiFi's repositories, stock or ours, inside a test's JVM.
 *
 * <p>{@link io.claimmanager.testkit.TestNode} is the node. {@link io.claimmanager.testkit.Rig} gives it a hostile
 * disk, a settable clock and background work that runs only when the test says so:
 *
 * <pre>{@code
 * try (Rig rig = new Rig(seed)) {
 *     TestNode node = rig.node().archive(false).start();
 *     node.ingest("a", bytes);
 *     rig.cutPower(node);
 *     try (TestNode again = rig.node().archive(false).start()) {
 *         assertThat(again.drain("a")).containsExactly(bytes);
 *         rig.pass(Duration.ofSeconds(20));
 *     }
 * }
 * }</pre>
 */
package io.claimmanager.testkit;
