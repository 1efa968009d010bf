package io.claimmanager.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What one run of a node has logged: the file from {@code start} on. */
public record NodeLog(Path file, long start) {
    private static final Pattern ENTRY_START = Pattern.compile("(?m)^(?=\\d{4}-\\d\\d-\\d\\d )");

    public String text() {
        return Unchecked.get(() -> {
            try (InputStream in = Files.newInputStream(file)) {
                in.skipNBytes(start);
                return new String(in.readAllBytes(), UTF_8);
            }
        });
    }

    /** The entries at level ERROR, with their causes but without stack frames. */
    public List<String> errors() {
        return ENTRY_START
                .splitAsStream(text())
                .filter(entry -> entry.matches("(?s)\\S+ \\S+ ERROR .*"))
                .map(entry -> entry.replaceAll("(?m)^\\s+(at|\\.\\.\\.) .*\\R", ""))
                .toList();
    }
}
