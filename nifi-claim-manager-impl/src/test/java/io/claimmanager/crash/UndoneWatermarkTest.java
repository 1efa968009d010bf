package io.claimmanager.crash;

import static io.claimmanager.crash.Steps.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.testkit.Damage;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;

/** The only record that a commit is durable is in the next one, which recovery undoes. */
class UndoneWatermarkTest extends OnARig {

    @Test
    void theCommitSurvivesASecondRecoveryThoughItsChecksumCoversBytesThatTheFirstCut() throws IOException {
        start();
        ProcessSession session = node.session("a");
        session.transfer(session.write(session.create(), out -> out.write(bytes(5000))), TestNode.to("a"));
        FlowFile dropped = session.write(session.create(), out -> out.write(bytes(7000)));
        session.remove(dropped);
        session.commit();
        Steps.rewrite(node, "a", "b", bytes(3000));
        rig.kill(node);
        disk.restartAfterPowerCut(() -> true, file -> EveryCut.isJournal(file) ? Damage.KEPT : Damage.LOST);
        disk.on(Operation.CREATE)
                .where(file -> file.toString().endsWith(".journal.new"))
                .times(1)
                .fail();
        assertThatThrownBy(this::start).hasStackTraceContaining("Input/output error");

        start();

        assertThat(node.drain("a")).containsExactly(bytes(5000));
    }
}
