package io.claimmanager.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Rig;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** The MBean's operations, on the real repositories. */
class PauseTest {

    private static final Duration AMPLE = Duration.ofSeconds(30);

    @Test
    void droppedContentStaysWhileReclaimingIsPausedAndGoesOnResume() throws IOException, JMException {
        try (Rig rig = new Rig(1);
                TestNode node = rig.node().archive(false).reserve("1 MB").start()) {
            NodeMXBean bean = beanOf(node);
            Path file = node.file(Address.of(node.ingest("a", new byte[8192]).getFirst()));

            bean.pauseReclaiming();
            node.drain("a");
            rig.pass(AMPLE);

            assertThat(file).hasSize(8192);
            assertThat(bean.getHealth()).isEqualTo("PAUSED");
            assertThat(bean.getAwaitingDeletionBytes()).isEqualTo(8192);
            assertThat(bean.getReclaimedBytes()).isZero();

            bean.resumeReclaiming();
            rig.pass(AMPLE);

            assertThat(file).doesNotExist();
            assertThat(bean.getHealth()).isEqualTo("HEALTHY");
            assertThat(bean.getReclaimedBytes()).isEqualTo(8192);
        }
    }

    private static NodeMXBean beanOf(TestNode node) throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        return server.queryNames(new ObjectName("io.claimmanager:type=Node,*"), null).stream()
                .map(name -> JMX.newMXBeanProxy(server, name, NodeMXBean.class))
                .filter(bean -> Path.of(bean.getFlowFileDirectory()).equals(node.flowFileDirectory()))
                .findAny()
                .orElseThrow();
    }
}
