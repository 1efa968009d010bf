package io.claimmanager.benchmarks.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class PayloadTest {

    private static final int SIZE = 600_000;

    private final Payload payload = Payload.of(7, 0, SIZE);

    @Test
    void aRewriteYieldsTheNextPayload() throws IOException {
        Payload next = Payload.of(7, 1, SIZE);
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        payload.rewrite(new ByteArrayInputStream(bytes(payload)), new byte[1000], next, out);

        assertThat(out.toByteArray()).isEqualTo(bytes(next));
    }

    @Test
    void wrongShortOrStaleContentFailsTheCheck() throws IOException {
        byte[] flipped = bytes(payload);
        flipped[SIZE - 1] ^= 1;
        byte[] cut = Arrays.copyOf(bytes(payload), SIZE - 1);

        for (byte[] content : new byte[][] {flipped, cut, bytes(Payload.of(7, 1, SIZE)), new byte[SIZE]}) {
            assertThatIOException().isThrownBy(() -> payload.check(new ByteArrayInputStream(content)));
        }
    }

    private static byte[] bytes(Payload payload) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        payload.writeTo(out);
        return out.toByteArray();
    }
}
