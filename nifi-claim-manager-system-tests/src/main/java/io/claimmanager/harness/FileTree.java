package io.claimmanager.harness;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Operations on a directory and everything below it. */
public final class FileTree {
    private FileTree() {}

    /** The regular files. A node may be deleting them meanwhile; a missing directory has none. */
    public static List<Path> files(Path root) {
        List<Path> files = new ArrayList<>();
        Unchecked.run(() -> Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                files.add(file);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                return e instanceof NoSuchFileException ? FileVisitResult.CONTINUE : super.visitFileFailed(file, e);
            }
        }));
        return files;
    }

    public static void delete(Path root) {
        Unchecked.run(() -> {
            try (Stream<Path> paths = Files.walk(root)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        });
    }

    /** Mirrors files that nobody will write: as hard links, or as copies on another file system. */
    static void share(Path from, Path to) {
        Unchecked.run(() -> {
            Files.createDirectories(to);
            boolean linkable = Files.exists(from) && Files.getFileStore(from).equals(Files.getFileStore(to));
            for (Path file : files(from)) {
                Path twin = to.resolve(from.relativize(file));
                Files.createDirectories(twin.getParent());
                if (linkable) {
                    Files.createLink(twin, file);
                } else {
                    Files.copy(file, twin);
                }
            }
        });
    }
}
