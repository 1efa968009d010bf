package io.claimmanager.testkit;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.testkit.Inode.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * Mirrors a real directory as inodes. It learns of every new name by looking, so a change made behind the disk's back
 * is treated like any other. Guarded by the {@link HostileDisk}'s lock.
 */
final class Tree {

    private final Disk real = new LocalDisk();
    private final Names names = new Names();
    private final Map<Object, Inode> files = new HashMap<>();
    private final Inode top = Inode.directory();
    private final Path root;
    private final Path keepsakes;
    private long serial;
    private long used;

    Tree(Path root, Path keepsakes) {
        this.root = root;
        this.keepsakes = keepsakes;
    }

    long used() {
        return used;
    }

    /** Brings one name up to date, and returns its inode or null. */
    Inode look(Path path) throws IOException {
        if (path.equals(root)) {
            return top;
        }
        Inode parent = known(path.getParent());
        return parent == null ? null : look(new Slot(parent, path.getFileName().toString()), path);
    }

    void syncDirectory(Path path) throws IOException {
        Inode directory = look(path);
        if (directory == null) {
            throw new NoSuchFileException(path.toString());
        }
        lookInto(directory, path);
        names.sync(directory);
    }

    /** Brings a directory's entries up to date: those present first, so that a rename is seen as one change. */
    void lookInto(Inode directory, Path path) throws IOException {
        Set<String> present = new TreeSet<>(real.list(path));
        for (String name : present) {
            look(new Slot(directory, name), path.resolve(name));
        }
        for (String name : List.copyOf(directory.entries.keySet())) {
            if (!present.contains(name)) {
                forget(directory.entries.get(name));
            }
        }
    }

    /** Brings a name and all beneath it up to date, and returns the bytes allocated there. */
    long survey(Path path) throws IOException {
        Inode inode = look(path);
        return inode == null ? 0 : survey(inode, path);
    }

    /** Updates the volume's account after a file has changed. */
    void charge(Inode file) {
        long due = file.slot != null || file.handles > 0 ? file.pages.allocated() : 0;
        used += due - file.charged;
        file.charged = due;
    }

    /** Leaves the real directory as a power cut might, with all of it durable. */
    void cutPower(BooleanSupplier keepName, Function<Path, Damage> damage, RandomGenerator random) throws IOException {
        survey(root);
        names.settle(keepName);
        Set<Inode> survivors = new HashSet<>();
        restore(top, root, survivors, (file, path) -> {
            try (DiskFile open = real.open(file.keepsake, Disk.Access.WRITE)) {
                file.pages.cutPower(open, damage.apply(path), random);
            }
        });
        for (Inode file : new ArrayList<>(files.values())) {
            if (!survivors.contains(file)) {
                file.slot = null;
                files.remove(file.key);
                Files.delete(file.keepsake);
            }
            charge(file);
        }
    }

    private interface DirtyFile {
        void damage(Inode file, Path path) throws IOException;
    }

    private void restore(Inode directory, Path path, Set<Inode> survivors, DirtyFile dirty) throws IOException {
        for (Map.Entry<String, Inode> entry : directory.entries.entrySet()) {
            if (directory.durableEntries.get(entry.getKey()) != entry.getValue()) {
                real.deleteTree(path.resolve(entry.getKey()));
            }
        }
        for (Map.Entry<String, Inode> entry : directory.durableEntries.entrySet()) {
            Inode inode = entry.getValue();
            Path child = path.resolve(entry.getKey());
            boolean present = directory.entries.get(entry.getKey()) == inode;
            inode.slot = new Slot(directory, entry.getKey());
            survivors.add(inode);
            if (inode.isDirectory()) {
                if (!present) {
                    Files.createDirectory(child);
                    inode.entries.clear();
                }
                restore(inode, child, survivors, dirty);
                continue;
            }
            if (!present) {
                Files.createLink(child, inode.keepsake);
            }
            if (!inode.pages.isClean()) {
                dirty.damage(inode, child);
            }
        }
        directory.entries.clear();
        directory.entries.putAll(directory.durableEntries);
    }

    private long survey(Inode inode, Path path) throws IOException {
        if (!inode.isDirectory()) {
            return inode.pages.allocated();
        }
        lookInto(inode, path);
        long total = 0;
        for (Map.Entry<String, Inode> entry : List.copyOf(inode.entries.entrySet())) {
            total += survey(entry.getValue(), path.resolve(entry.getKey()));
        }
        return total;
    }

    private Inode known(Path path) throws IOException {
        if (path.equals(root)) {
            return top;
        }
        Inode parent = known(path.getParent());
        Inode inode =
                parent == null ? null : parent.entries.get(path.getFileName().toString());
        return inode == null ? look(path) : inode;
    }

    private Inode look(Slot slot, Path path) throws IOException {
        Inode known = slot.directory().entries.get(slot.name());
        Inode inode;
        try {
            inode = identify(path, known);
        } catch (NoSuchFileException absent) {
            forget(known);
            return null;
        }
        if (inode != known) {
            Inode displaced = names.place(inode, slot);
            if (displaced != null) {
                charge(displaced);
            }
        }
        charge(inode);
        return inode;
    }

    private Inode identify(Path path, Inode known) throws IOException {
        BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
        if (found.isDirectory()) {
            return known != null && known.isDirectory() ? known : Inode.directory();
        }
        Inode file = files.get(found.fileKey());
        if (file == null) {
            file = new Inode(Files.createLink(keepsakes.resolve(Long.toString(serial++)), path), found.fileKey());
            files.put(file.key, file);
        }
        file.pages.found(found.size());
        return file;
    }

    private void forget(Inode inode) {
        if (inode != null) {
            List.copyOf(inode.entries.values()).forEach(this::forget);
            names.place(inode, null);
            charge(inode);
        }
    }

    /** Notes a rename that the disk itself has made. */
    void moved(Inode inode, Path to) throws IOException {
        Inode displaced = names.place(
                inode, new Slot(known(to.getParent()), to.getFileName().toString()));
        if (displaced != null) {
            charge(displaced);
        }
    }
}
