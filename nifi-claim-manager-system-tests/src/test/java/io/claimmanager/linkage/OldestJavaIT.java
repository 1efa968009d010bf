package io.claimmanager.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.harness.Distribution;
import io.claimmanager.harness.FileTree;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What we ship must load on the oldest Java that NiFi 2 runs on, whichever JDK and libraries built it. */
class OldestJavaIT {
    @Test
    void everyClassInTheNarLoadsOnJava21() throws IOException {
        assertLoadsOnJava21(Distribution.nar());
    }

    @Test
    void everyClassInTheCommandLineLoadsOnJava21() throws IOException {
        assertLoadsOnJava21(Path.of("../nifi-claim-manager-cli/target/claim-manager.jar"));
    }

    private static void assertLoadsOnJava21(Path archive) throws IOException {
        Map<String, Integer> versions = classVersions(archive);

        assertThat(versions).containsKey("/io/claimmanager/DurableFlowFileRepository.class");
        assertThat(versions.entrySet())
                .filteredOn(entry -> entry.getValue() > ClassFile.JAVA_21_VERSION)
                .isEmpty();
    }

    /** Leaves out the classes that a multi-release jar keeps for particular Java releases. */
    private static Map<String, Integer> classVersions(Path archive) throws IOException {
        Map<String, Integer> versions = new HashMap<>();
        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            for (Path file : FileTree.files(zip.getPath("/"))) {
                String name = file.toString();
                if (name.endsWith(".jar")) {
                    versions.putAll(classVersions(file));
                } else if (name.endsWith(".class") && !name.startsWith("/META-INF/versions/")) {
                    versions.put(name, ClassFile.of().parse(file).majorVersion());
                }
            }
        }
        return versions;
    }
}
