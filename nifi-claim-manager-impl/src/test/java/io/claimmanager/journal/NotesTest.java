package io.claimmanager.journal;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class NotesTest {

    @Test
    void aLaterFormatIsRefusedByItsNumber() {
        int later = Notes.FORMAT_VERSION + 1;

        assertThatIOException()
                .isThrownBy(() -> Notes.read(1, ByteBuffer.wrap(new byte[] {(byte) later, 0, 0})))
                .withMessageContaining("format " + later);
    }
}
