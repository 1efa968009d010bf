package io.claimmanager.cli;

import io.claimmanager.disk.Disk;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What an install or uninstall does to conf and lib, in order. Each change is atomic, and durable before the next. */
final class Changes {
    @FunctionalInterface
    private interface Action {
        void run() throws IOException;
    }

    private record Change(Path file, List<String> description, Action action) {}

    private final Disk disk;
    private final List<Change> changes = new ArrayList<>();

    Changes(Disk disk) {
        this.disk = disk;
    }

    /** Copies a file that has no secrets. The copy gets the owner and mode of the model. */
    void copy(Path source, Path target, Path model) {
        add(
                target,
                List.of("copy " + source + " to " + target),
                () -> write(target, Files.readAllBytes(source), model));
    }

    void backUp(Home home) {
        byte[] content = home.properties().bytes();
        add(
                home.backup(),
                List.of("keep the properties as they are in " + home.backup()),
                () -> write(home.backup(), content, home.propertiesPath()));
    }

    void edit(Home home, PropertiesFile edited) throws IOException {
        if (Arrays.equals(edited.bytes(), home.properties().bytes())) {
            return;
        }
        Path file = home.propertiesPath().toRealPath(); // a link stays a link
        List<String> description = new ArrayList<>(List.of("edit " + file));
        new Selection(home.properties()).differences(edited).forEach(line -> description.add("  " + line));
        add(file, description, () -> write(file, edited.bytes(), file));
    }

    void remove(Path file) {
        add(file, List.of("remove " + file), () -> {
            disk.delete(file);
            disk.syncDirectory(Disk.parentOf(file));
        });
    }

    boolean isEmpty() {
        return changes.isEmpty();
    }

    /** Throws now what would otherwise be thrown halfway. */
    void requireWritable() throws IOException {
        for (Change change : changes) {
            if (!Files.isWritable(Disk.parentOf(change.file))) {
                throw new AccessDeniedException(Disk.parentOf(change.file).toString());
            }
        }
    }

    void describe(PrintWriter out) {
        changes.forEach(change -> print(change, out));
    }

    void apply(PrintWriter out) throws IOException {
        for (Change change : changes) {
            change.action.run();
            print(change, out);
        }
    }

    private void add(Path file, List<String> description, Action action) {
        changes.add(new Change(file, description, action));
    }

    private void write(Path file, byte[] content, Path model) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        disk.delete(partial);
        try {
            Ownership.writeLike(model, partial, content);
            disk.publish(partial, file);
        } finally {
            disk.delete(partial);
        }
    }

    private static void print(Change change, PrintWriter out) {
        change.description.forEach(line -> out.println("  " + Text.printable(line)));
    }
}
