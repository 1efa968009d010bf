package io.claimmanager.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;

import io.claimmanager.disk.Disk;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps the files that we write usable by NiFi's user, and as private as they were, whoever runs the command. */
final class Ownership {
    private static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

    private Ownership() {}

    /** Makes a file with the owner, mode and access list of another. At no moment can more users read it. */
    static void writeLike(Path model, Path file, byte[] content) throws IOException {
        Files.copy(model, file, COPY_ATTRIBUTES);
        boolean writable = Files.isWritable(file) || file.toFile().setWritable(true);
        if (!writable) {
            throw new IOException(file + " cannot be written.");
        }
        Files.write(file, content, WRITE, TRUNCATE_EXISTING, NOFOLLOW_LINKS);
        if (POSIX) {
            PosixFileAttributes wanted = Files.readAttributes(model, PosixFileAttributes.class);
            try {
                give(file, wanted, wanted.permissions());
            } catch (FileSystemException e) {
                throw new IOException(
                        "A new file cannot be given to %s:%s, like %s. Run this as that user, or as root."
                                .formatted(wanted.owner(), wanted.group(), model),
                        e);
            }
        }
    }

    /** Gives a file that root has made to the owner of its directory. */
    static void inherit(Path path) throws IOException {
        if (!POSIX || !Files.getAttribute(path, "unix:uid", NOFOLLOW_LINKS).equals(0) || !isRoot()) {
            return;
        }
        PosixFileAttributes parent = Files.readAttributes(Disk.parentOf(path), PosixFileAttributes.class);
        Set<PosixFilePermission> mode = new HashSet<>(parent.permissions());
        mode.remove(OTHERS_WRITE);
        if (!Files.isDirectory(path)) {
            List.of(OWNER_EXECUTE, GROUP_EXECUTE, OTHERS_EXECUTE).forEach(mode::remove);
        }
        give(path, parent, mode);
    }

    private static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    private static void give(Path path, PosixFileAttributes to, Set<PosixFilePermission> mode) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class, NOFOLLOW_LINKS);
        PosixFileAttributes now = view.readAttributes();
        if (!now.group().equals(to.group())) {
            view.setGroup(to.group());
        }
        if (!now.owner().equals(to.owner())) {
            view.setOwner(to.owner());
        }
        if (!now.permissions().equals(mode)) {
            view.setPermissions(mode);
        }
    }
}
