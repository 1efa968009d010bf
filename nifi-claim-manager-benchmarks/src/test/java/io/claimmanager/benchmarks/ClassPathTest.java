package io.claimmanager.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.ObjectMapper;

/** Only here do the harness and NiFi's framework share a class path, and their Jacksons share one annotations jar. */
class ClassPathTest {

    @Test
    void theHarnessCanWriteJsonBesideNiFisJars() {
        assertThat(new ObjectMapper().writeValueAsString(Map.of("state", "RUNNING")))
                .isEqualTo("{\"state\":\"RUNNING\"}");
    }
}
