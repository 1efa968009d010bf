/**
 * Assembles a real NiFi from Maven artifacts, runs it as a child process and drives it through its REST API.
 *
 * <pre>{@code
 * try (NiFiHome home = NiFiHome.scratch().use(Repositories.OURS);
 *         NiFiNode node = new NiFiNode(home).start()) {
 *     Group flow = node.root();
 *     Processor source = flow.add("GenerateFlowFile", Map.of("File Size", "1 KB"));
 *     Connection queue = flow.park(source, "success");
 *     source.runOnce();
 *     queue.awaitQueued(1);
 *     node.kill();
 *     node.start();
 *     queue.awaitQueued(1);
 * }
 * }</pre>
 *
 * <p>The artifacts are collected in this module's {@code package} phase. I/O errors are unchecked throughout.
 */
package io.claimmanager.harness;
