package io.claimmanager.journal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SharedTextsTest {

    @Test
    void equalTextsAreOneObjectUntilTheLimitIsPassed() {
        SharedTexts texts = new SharedTexts(10);
        String first = texts.cache("a".repeat(5));
        texts.cache("b".repeat(5));
        assertThat(texts.cache("a".repeat(5))).isSameAs(first);

        texts.cache("c");

        String second = texts.cache("a".repeat(5));
        assertThat(second).isEqualTo(first).isNotSameAs(first);
        assertThat(texts.cache("a".repeat(5))).isSameAs(second);
    }
}
