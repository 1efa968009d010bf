package io.claimmanager.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PropertiesFileTest {
    private static final List<String> PIECES = List.of(
            "key", "key", "other", "=", "=", ":", " ", "\t", "\\", "\\", "#", "!", "\n", "\n", "\r\n", "\r", "é",
            "\u0085");

    @TempDir
    Path scratch;

    @Test
    void anyFileIsReadAsJavaReadsItAndAnEditChangesOneKeyAndCanBeUndone() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 30_000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(14), 0, PIECES.size()).forEach(piece -> text.append(PIECES.get(piece)));
            String shown = Text.printable(text.toString());
            byte[] bytes = text.toString().getBytes(ISO_8859_1);
            Map<String, String> expected = byJava(bytes);

            PropertiesFile file = read(bytes);
            assertThat(file.bytes()).as(shown).isEqualTo(bytes);
            assertThat(file.values()).as(shown).isEqualTo(expected);

            byte[] edited = file.set("key", "8 MB").bytes();
            assertThat(read(edited).restore("key", file).bytes()).as(shown).isEqualTo(bytes);
            expected.put("key", "8 MB");
            assertThat(byJava(edited)).as(shown).isEqualTo(expected);
        }
    }

    private PropertiesFile read(byte[] bytes) throws IOException {
        Path file = scratch.resolve("nifi.properties");
        Files.deleteIfExists(file);
        return PropertiesFile.read(Files.write(file, bytes));
    }

    private static Map<String, String> byJava(byte[] bytes) throws IOException {
        Properties properties = new Properties();
        properties.load(new ByteArrayInputStream(bytes));
        Map<String, String> values = new HashMap<>();
        properties.forEach((key, value) -> values.put((String) key, ((String) value).trim()));
        return values;
    }
}
