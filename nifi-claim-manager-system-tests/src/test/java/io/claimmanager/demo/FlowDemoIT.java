package io.claimmanager.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FlowDemoIT {
    @Test
    void theDemoShowsTheUiAndLiveFiguresAndVerifiesEveryFlowFile() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();

        boolean exact = new FlowDemo(new PrintStream(printed, true, UTF_8)).run(Duration.ofSeconds(4));

        assertThat(printed.toString(UTF_8))
                .contains("http://127.0.0.1:", "0 damaged, 0 lost")
                .as("the last row: nothing queued or awaiting sync, megabytes reclaimed, nothing on disk")
                .containsPattern(" 0 +0.0 MB +[1-9]\\d*.\\d MB +0.0 MB\\R");
        assertThat(exact).isTrue();
    }
}
