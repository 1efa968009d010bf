package io.claimmanager.disk;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The machine's own file system. */
public final class LocalDisk implements Disk {

    /** Closing any descriptor on a file drops the process's POSIX lock, so a locked file is never opened twice. */
    private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

    /** Windows cannot open a directory, and NTFS journals names without being asked. */
    private static final boolean DIRECTORIES_SYNC = File.separatorChar == '/';

    /** Returns the name that NiFi's diagnostics show for a path's volume, or null if the system gives none. */
    public static @Nullable String storeName(Path path) {
        try {
            return Files.getFileStore(path).name();
        } catch (IOException unknown) {
            return null;
        }
    }

    @Override
    public DiskFile open(Path file, Access access) throws IOException {
        return LocalFile.open(file, access);
    }

    @Override
    public @Nullable Status status(Path path) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return new Status(attributes.size(), attributes.isDirectory());
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> names.add(entry.getFileName().toString()));
        } catch (NoSuchFileException | NotDirectoryException absent) {
            return names;
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return names;
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        try {
            Files.createDirectory(directory);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(directory)) {
                throw new NotDirectoryException(directory.toString());
            }
        }
    }

    @Override
    public void move(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public boolean delete(Path path) throws IOException {
        return Files.deleteIfExists(path);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        if (DIRECTORIES_SYNC) {
            try (LocalFile open = LocalFile.open(directory, Access.READ)) {
                open.syncWithMetadata();
            }
        }
    }

    @Override
    public boolean punchHole(Path file, long offset, long length) throws IOException {
        return Linux.punchHole(file, offset, length);
    }

    @Override
    public void uncache(Path file) {
        Linux.uncache(file);
    }

    @Override
    public Volume volume(Path path) throws IOException {
        File file = path.toFile();
        long capacity = file.getTotalSpace();
        if (capacity == 0) {
            throw new IOException("The system reports no size for the volume of " + path);
        }
        return new Volume(capacity, file.getUsableSpace());
    }

    @Override
    public @Nullable Closeable tryLock(Path file) throws IOException {
        Path real = Disk.parentOf(file).toRealPath().resolve(file.getFileName());
        if (!LOCKED.add(real)) {
            return null;
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(real, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            locked = channel.tryLock() != null;
            FileChannel held = channel;
            return locked ? () -> unlock(real, held) : null;
        } finally {
            if (!locked) {
                unlock(real, channel);
            }
        }
    }

    private static void unlock(Path file, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            LOCKED.remove(file);
        }
    }
}
