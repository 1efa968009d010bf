package io.claimmanager.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A properties file that can be edited without changing a byte of its other entries. This class only finds where each
 * entry ends. What an entry means is left to {@link Properties}, in Latin-1 and trimmed, as NiFi reads it.
 */
final class PropertiesFile {
    private static final Pattern LINE = Pattern.compile("([^\r\n]*+)(\r\n|\r|\n|\\z)");
    private static final Pattern COMMENT = Pattern.compile("(?:[ \t\f]|\\\\(?:\r\n|\r|\n))*+[#!]");
    private static final String SEPARATOR = "[ \t\f]*+[=:][ \t\f]*+";

    /** An entry with its continuation lines, or a comment or blank line, whose key is null. */
    private record Entry(
            String text, String ending, @Nullable String key, String value) {
        Entry withEnding(String other) {
            return new Entry(text, other, key, value);
        }
    }

    private final List<Entry> entries;

    private PropertiesFile(List<Entry> entries) {
        this.entries = entries;
    }

    static PropertiesFile read(Path file) throws IOException {
        String content = Files.readString(file, ISO_8859_1);
        List<Entry> entries = new ArrayList<>();
        Matcher line = LINE.matcher(content);
        int start = 0;
        for (int number = 1; start < content.length() && line.find(); number++) {
            String text = content.substring(start, line.end(1));
            if (line.end() == content.length() || !continues(text)) {
                try {
                    entries.add(decode(text, line.group(2)));
                } catch (IllegalArgumentException e) {
                    throw new IOException(
                            ("Line %d of %s has a \\u that four hex digits do not follow, so NiFi cannot read the file."
                                            + " Write a backslash as two.")
                                    .formatted(number, file),
                            e);
                }
                start = line.end();
            }
        }
        return new PropertiesFile(entries);
    }

    /** Returns the last value of each key. */
    Map<String, String> values() {
        Map<String, String> values = new HashMap<>();
        for (Entry entry : entries) {
            if (entry.key != null) {
                values.put(entry.key, entry.value.trim());
            }
        }
        return values;
    }

    /** Returns the value of a key, which is empty if it is not set. */
    String get(String key) {
        return values().getOrDefault(key, "");
    }

    /** Returns the keys that are repeated with different values. NiFi does not start with any. */
    Set<String> conflicts() {
        Map<String, String> first = new HashMap<>();
        Set<String> conflicts = new TreeSet<>();
        for (Entry entry : entries) {
            if (entry.key != null && !entry.value.equals(first.computeIfAbsent(entry.key, key -> entry.value))) {
                conflicts.add(entry.key);
            }
        }
        return conflicts;
    }

    /** Sets a key wherever it occurs, or else at the end. Neither key nor value may need escapes. */
    PropertiesFile set(String key, String value) {
        if (get(key).equals(value) && !conflicts().contains(key)) {
            return this;
        }
        Pattern start = Pattern.compile("[ \t\f]*+" + Pattern.quote(key) + SEPARATOR);
        List<Entry> changed = new ArrayList<>(entries);
        changed.replaceAll(entry -> {
            Matcher kept = start.matcher(entry.text);
            return key.equals(entry.key)
                    ? new Entry((kept.lookingAt() ? kept.group() : key + "=") + value, entry.ending, key, value)
                    : entry;
        });
        if (entriesOf(key).isEmpty()) {
            append(changed, new Entry(key + "=" + value, "", key, value));
        }
        return new PropertiesFile(changed);
    }

    /** Writes a key as an earlier version of the file had it, or removes it if that had none. */
    PropertiesFile restore(String key, PropertiesFile earlier) {
        List<Entry> was = earlier.entriesOf(key);
        List<Entry> changed = new ArrayList<>();
        int occurrence = 0;
        for (Entry entry : entries) {
            if (!key.equals(entry.key)) {
                changed.add(entry);
            } else if (!was.isEmpty()) {
                Entry old = was.get(Math.min(occurrence++, was.size() - 1));
                changed.add(old.withEnding(entry.ending));
            } else if (entry.ending.isEmpty() && !changed.isEmpty()) {
                changed.add(changed.removeLast().withEnding(""));
            }
        }
        return new PropertiesFile(changed);
    }

    byte[] bytes() {
        StringBuilder content = new StringBuilder();
        entries.forEach(entry -> content.append(entry.text).append(entry.ending));
        return content.toString().getBytes(ISO_8859_1);
    }

    private List<Entry> entriesOf(String key) {
        return entries.stream().filter(entry -> key.equals(entry.key)).toList();
    }

    /** Keeps the file's kind of line end, and whether its last line has one. */
    private static void append(List<Entry> entries, Entry added) {
        String usual = entries.stream()
                .map(Entry::ending)
                .filter(ending -> !ending.isEmpty())
                .findFirst()
                .orElse("\n");
        if (entries.isEmpty()) {
            entries.add(added.withEnding(usual));
            return;
        }
        Entry last = entries.getLast();
        if (continues(last.text)) { // it would swallow whatever follows
            entries.add(entries.size() - 1, added.withEnding(usual));
        } else if (last.ending.isEmpty()) {
            entries.set(entries.size() - 1, last.withEnding(usual));
            entries.add(added);
        } else {
            entries.add(added.withEnding(last.ending));
        }
    }

    private static boolean continues(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == '\\') {
            end--;
        }
        return (text.length() - end) % 2 == 1 && !COMMENT.matcher(text).lookingAt();
    }

    private static Entry decode(String text, String ending) throws IOException {
        Properties one = new Properties();
        one.load(new StringReader(text + ending));
        return one.stringPropertyNames().stream()
                .map(key -> new Entry(text, ending, key, one.getProperty(key)))
                .findAny()
                .orElseGet(() -> new Entry(text, ending, null, ""));
    }
}
