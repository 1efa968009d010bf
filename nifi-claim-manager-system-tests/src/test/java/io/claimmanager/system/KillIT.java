package io.claimmanager.system;

import static io.claimmanager.system.Flows.assertFlawless;
import static io.claimmanager.system.Flows.awaitFewerFiles;
import static io.claimmanager.system.Flows.awaitNoSegments;
import static io.claimmanager.system.Flows.getFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.claimmanager.harness.FileTree;
import io.claimmanager.harness.Jvm;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Processor;
import io.claimmanager.trial.Payload;
import io.claimmanager.trial.Payload.Size;
import io.claimmanager.trial.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KillIT {
    private static final int FILES = 3000;

    @AutoClose
    private final NiFiHome home = Flows.oursWithoutArchive().set(NiFiHome.CHECKPOINT_INTERVAL, "2 secs");

    /** GetFile deletes its source on commit, and in this mode no commit waits for the disk. */
    @Test
    void aKillUnderLoadKeepsEveryCommitEvenInPeriodicMode() {
        home.set("nifi.claim.manager.durability", "periodic");
        try (NiFiNode node = new NiFiNode(home).start()) {
            assertKillsLoseNothing(node, 2);
        }
    }

    @Test
    void aNodeOnJdk21RunsAFlowAndRecoversFromAKill() {
        String jdk21 = System.getenv("JDK21_HOME");
        assumeTrue(jdk21 != null, "Set JDK21_HOME to run a node on the oldest JDK that NiFi 2 supports.");
        try (NiFiNode node = new NiFiNode(home, Jvm.quick().on(Path.of(jdk21))).start()) {
            assertThat(node.log().text()).contains("using Java 21");
            assertKillsLoseNothing(node, 1);
        }
    }

    private void assertKillsLoseNothing(NiFiNode node, int kills) {
        Pipeline pipeline = new Pipeline(node);
        Path in = home.directory("in");
        Processor source = getFile(pipeline.flow(), in, 5).every(Duration.ofMillis(5));
        pipeline.feedFrom(source);

        for (int kill = 0; kill < kills; kill++) {
            List<Payload> payloads = Size.MIXED.range(kill * FILES, FILES);
            source.stop();
            node.awaitFlowSaved();
            payloads.forEach(payload -> payload.writeTo(in));
            source.start();
            awaitFewerFiles(in, FILES / 2);
            node.kill();
            assertThat(FileTree.files(in)).as("input left at the kill").isNotEmpty();
            pipeline.deliveries().collect();
            node.start();
            source.start();
            awaitFewerFiles(in, 1);
            assertFlawless(pipeline.drain(payloads));
        }
        awaitNoSegments(home);
        assertThat(node.log().errors()).isEmpty();
    }
}
