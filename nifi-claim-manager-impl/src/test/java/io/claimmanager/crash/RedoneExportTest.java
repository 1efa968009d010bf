package io.claimmanager.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedoneExportTest extends OnARig {

    @Test
    void anEmptyFlowFileReplacesWhatAnEarlierAttemptLeft(@TempDir Path directory) throws IOException {
        start();
        Path destination = Files.writeString(directory.resolve(".delivery"), "left over");
        ProcessSession session = node.session();

        session.exportTo(session.create(), destination, false);

        assertThat(destination).isEmptyFile();
    }
}
