package io.claimmanager.journal;

import java.util.HashMap;
import java.util.Map;
import org.apache.nifi.repository.schema.FieldCache;

/**
 * Gives FlowFiles that are read from a file one object for equal strings, since they have most of their attributes in
 * common. When it is full it starts again, which costs one more copy of each common string. NiFi's cache spends as long
 * on choosing what to evict as we do on reading. Not thread-safe.
 */
public final class SharedTexts implements FieldCache {

    private final Map<String, String> texts = new HashMap<>();
    private final long mostCharacters;
    private long characters;

    public SharedTexts(long mostCharacters) {
        this.mostCharacters = mostCharacters;
    }

    @Override
    public String cache(String text) {
        String known = texts.putIfAbsent(text, text);
        if (known != null) {
            return known;
        }
        characters += text.length();
        if (characters > mostCharacters) {
            clear();
        }
        return text;
    }

    @Override
    public void clear() {
        texts.clear();
        characters = 0;
    }
}
