package io.claimmanager.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.harness.Distribution;
import io.claimmanager.harness.FileTree;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built NAR against the newest API jars that the POM names, laid over the rest of the NiFi that we boot. */
class LinkageIT {
    private static final String MANAGER = "org/apache/nifi/controller/repository/claim/ResourceClaimManager";

    @TempDir
    private Path scratch;

    @Test
    void ourClassesLinkAgainstTheNewestFrameworkApi() throws IOException {
        List<Path> ours = bundledJars(Distribution.nar());
        try (URLClassLoader host = newestHostWith(ours)) {
            Linker linker = new Linker(host);
            for (Path jar : ours) {
                if (jar.getFileName().toString().startsWith("nifi-claim-manager")) {
                    linkAll(jar, linker);
                }
            }

            assertThat(host.getResource(MANAGER + ".class").toString()).contains("/newest/");
            assertThat(linker.resolved()).anyMatch(member -> member.startsWith(MANAGER));
            assertThat(linker.faults()).isEmpty();
        }
    }

    @Test
    void theCheckFindsAMissingMethodInEitherDirection() throws IOException {
        ClassDesc manager = ClassDesc.ofInternalName(MANAGER);
        byte[] stale = ClassFile.of()
                .build(
                        ClassDesc.of("Stale"),
                        type -> type.withInterfaceSymbols(manager)
                                .constantPool()
                                .interfaceMethodRefEntry(manager, "removedLongAgo", ConstantDescs.MTD_void));
        Path classes = Files.createDirectory(scratch.resolve("classes"));
        Files.write(classes.resolve("Stale.class"), stale);

        try (URLClassLoader host = newestHostWith(List.of(classes))) {
            Linker linker = new Linker(host);
            linker.link(stale);

            assertThat(linker.faults())
                    .anyMatch(fault -> fault.matches("Stale needs .*removedLongAgo.*"))
                    .anyMatch(fault -> fault.matches("Stale lacks .*markDestructable.*"));
        }
    }

    private static void linkAll(Path jar, Linker linker) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            for (Path file : FileTree.files(zip.getPath("/io"))) {
                if (file.toString().endsWith(".class")) {
                    linker.link(Files.readAllBytes(file));
                }
            }
        }
    }

    private URLClassLoader newestHostWith(List<Path> ours) throws IOException {
        List<Path> path = new ArrayList<>(FileTree.files(Distribution.lib().resolveSibling("newest")));
        for (Path file : FileTree.files(Distribution.lib())) {
            String name = file.getFileName().toString();
            if (name.startsWith("nifi-framework-nar")) {
                path.addAll(bundledJars(file));
            } else if (name.endsWith(".jar") && !name.matches("nifi-(framework-)?api-.*")) {
                path.add(file);
            }
        }
        path.addAll(ours);
        List<URL> urls = new ArrayList<>();
        for (Path entry : path) {
            urls.add(entry.toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private List<Path> bundledJars(Path nar) throws IOException {
        Path directory = Files.createTempDirectory(scratch, "nar");
        try (FileSystem zip = FileSystems.newFileSystem(nar)) {
            for (Path jar : FileTree.files(zip.getPath("/META-INF/bundled-dependencies"))) {
                Files.copy(jar, directory.resolve(jar.getFileName().toString()));
            }
        }
        return FileTree.files(directory);
    }
}
