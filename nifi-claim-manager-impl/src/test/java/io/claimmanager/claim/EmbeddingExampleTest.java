package io.claimmanager.claim;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.api.ClaimManager;
import io.claimmanager.api.ManualBarrier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.AbstractProcessor;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.Test;

/** The example in docs/embedding.md. */
class EmbeddingExampleTest {

    /** Holds a claim on the file that each FlowFile names, until the session has committed. */
    public static class UseFile extends AbstractProcessor {
        static final Relationship SUCCESS =
                new Relationship.Builder().name("success").build();

        private final ClaimManager claims;

        UseFile(ClaimManager claims) {
            this.claims = claims;
        }

        @Override
        public Set<Relationship> getRelationships() {
            return Set.of(SUCCESS);
        }

        @Override
        public void onTrigger(ProcessContext context, ProcessSession session) {
            FlowFile flowFile = session.get();
            if (flowFile == null) {
                return;
            }
            ResourceClaim claim = claims.newResourceClaim("default", "1", flowFile.getAttribute("filename"), false);
            claims.incrementClaimantCount(claim, true);
            claims.freeze(claim);

            session.transfer(flowFile, SUCCESS);
            session.commitAsync(() -> {
                if (claims.decrementClaimantCount(claim) == 0) {
                    claims.markDestructableLater(claim);
                }
            });
        }
    }

    @Test
    void nothingDrainsUntilTheBarrierFires() {
        ManualBarrier barrier = new ManualBarrier();
        ClaimManager claims = GatedClaimManager.standalone(barrier);
        TestRunner runner = TestRunners.newTestRunner(new UseFile(claims));
        runner.enqueue("one", Map.of("filename", "a"));
        runner.enqueue("two", Map.of("filename", "b"));

        runner.run(2);
        runner.assertAllFlowFilesTransferred(UseFile.SUCCESS, 2);

        List<ResourceClaim> drained = new ArrayList<>();
        claims.drainDestructableClaims(drained, 10);
        assertThat(drained).isEmpty();
        assertThat(claims.statistics().awaitingSync()).isEqualTo(2);

        barrier.fire();

        claims.drainDestructableClaims(drained, 10);
        assertThat(drained).extracting(ResourceClaim::getId).containsExactly("a", "b");
    }

    @Test
    void theManualShowsThisCode() throws IOException {
        String source = Files.readString(Path.of("src/test/java/io/claimmanager/claim/EmbeddingExampleTest.java"));
        List<String> examples = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs/embedding.md")))
                .results()
                .map(block -> block.group(1))
                .toList();

        assertThat(examples).hasSize(2).allSatisfy(code -> assertThat(source).containsIgnoringWhitespaces(code));
    }
}
