package io.claimmanager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.claimmanager.config.Settings;
import io.claimmanager.layout.DirectoryLocks;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds out whether a node is running. NiFi 2 writes no pid file and its own repositories take no lock, so the signs
 * are a process on this home and the locks on files, which also show a node in another container.
 */
record RunningNode(Home home, Settings settings) {
    private static final String PROPERTIES_OPTION = "-Dnifi.properties.file.path=";
    private static final List<String> MAIN_CLASSES =
            List.of("org.apache.nifi.NiFi", "org.apache.nifi.bootstrap.BootstrapProcess");

    void requireStopped() throws IOException {
        Optional<String> sign = findSign();
        if (sign.isPresent()) {
            throw new IOException("The node in %s is in use: %s. Nothing was done. Stop NiFi and try again."
                    .formatted(home.directory(), sign.get()));
        }
    }

    private Optional<String> findSign() throws IOException {
        Optional<ProcessHandle> process =
                ProcessHandle.allProcesses().filter(this::runsThisNode).findAny();
        if (process.isPresent()) {
            return Optional.of("it runs as process " + process.get().pid());
        }
        List<Path> locks = new ArrayList<>();
        locks.add(settings.flowFileDirectory().resolve(DirectoryLocks.FILE_NAME));
        settings.containers().values().forEach(root -> locks.add(root.resolve(DirectoryLocks.FILE_NAME)));
        // Every NiFi 2 locks the database of its flow's history.
        locks.add(home.path("nifi.database.directory", "database_repository").resolve("xd.lck"));
        for (Path lock : locks) {
            if (isLocked(lock)) {
                return Optional.of("another process has locked " + lock);
            }
        }
        return Optional.empty();
    }

    private boolean runsThisNode(ProcessHandle process) {
        Path proc = Path.of("/proc", Long.toString(process.pid()));
        List<String> arguments = arguments(process, proc);
        if (arguments.stream().noneMatch(MAIN_CLASSES::contains)) {
            return false;
        }
        Path workingDirectory = proc.resolve("cwd");
        try {
            for (String argument : arguments) {
                if (argument.startsWith(PROPERTIES_OPTION)) {
                    Path given = Path.of(argument.substring(PROPERTIES_OPTION.length()));
                    Path root = proc.resolve("root"); // in a container, the same path is another file
                    Path file = given.isAbsolute() && Files.isReadable(root)
                            ? Path.of(root + given.toString())
                            : workingDirectory.resolve(given);
                    if (Files.exists(file) && Files.isSameFile(file, home.propertiesPath())) {
                        return true;
                    }
                }
            }
            return Files.isSameFile(workingDirectory, home.directory());
        } catch (IOException | InvalidPathException goneOrNotOursToSee) {
            return false;
        }
    }

    /** On Linux, Java gives up on a command line longer than a page, as NiFi's is. */
    private static List<String> arguments(ProcessHandle process, Path proc) {
        try {
            return List.of(new String(Files.readAllBytes(proc.resolve("cmdline")), UTF_8).split("\0", -1));
        } catch (IOException notLinux) {
            return process.info().arguments().map(List::of).orElse(List.of());
        }
    }

    private static boolean isLocked(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (OverlappingFileLockException byThisProcess) {
            return true;
        } catch (NoSuchFileException neverLocked) {
            return false;
        }
    }
}
