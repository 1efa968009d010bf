package io.claimmanager.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import org.apache.nifi.util.FormatUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

class HostClassLoaderTest {
    private TestHome home;

    @BeforeEach
    void makeHome(@TempDir Path scratch) throws IOException {
        home = new TestHome(scratch);
    }

    @Test
    void classesComeFromTheFrameworkNarAndItsParentAndTheHomeIsNotChanged() throws Exception {
        bundle("nifi-framework-nar", "2.11.0", "parent-nar", "META-INF", FormatUtils.class);
        bundle("parent-nar", "2.11.0", "", "NAR-INF", Logger.class);
        Map<String, String> before = home.files();

        try (HostClassLoader loader = HostClassLoader.of(Home.open(home.path, null))) {
            for (Class<?> type : new Class<?>[] {Logger.class, FormatUtils.class}) {
                assertThat(loader.loadClass(type.getName()).getClassLoader()).isSameAs(loader);
            }
        }
        assertThat(home.files()).isEqualTo(before);
    }

    @Test
    void anotherMajorReleaseIsRefusedByItsVersion() throws IOException {
        bundle("nifi-framework-nar", "1.28.1", "", "META-INF", Logger.class);

        assertThatIOException()
                .isThrownBy(() -> HostClassLoader.of(Home.open(home.path, null)))
                .withMessageContaining("NiFi 1.28.1");
    }

    private void bundle(String id, String version, String parent, String directory, Class<?> inJar) throws IOException {
        Manifest manifest = TestHome.manifest(id, version);
        manifest.getMainAttributes().putValue("Nar-Dependency-Id", parent);
        Path jar = Path.of(URI.create(
                inJar.getProtectionDomain().getCodeSource().getLocation().toString()));
        try (JarOutputStream out =
                new JarOutputStream(Files.newOutputStream(home.path.resolve("lib/" + id + ".nar")), manifest)) {
            out.putNextEntry(new ZipEntry(directory + "/bundled-dependencies/unrelated-name.jar"));
            Files.copy(jar, out);
        }
    }
}
