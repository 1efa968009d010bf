package io.claimmanager.testkit;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import io.claimmanager.disk.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A disk that keeps only what it was made to promise. Its files are real ones under {@link #root()}, so NiFi's own
 * classes can use them by path; whatever they make, append, rename or delete there counts as unsynced.
 *
 * <p>It is running or stopped. {@link #stop()} and {@link #stopAfter} stop it, and then every call fails. Once no
 * thread uses it any more, one of the restart methods says what the stop was, a kill or a power cut.
 *
 * <p>It is one volume, of 1 TB until {@link #setCapacity} says otherwise. Only writes made through it can run out of
 * space. Files written or deleted by path are accounted for when it next meets them, or at {@link #allocatedBytes}.
 *
 * <p>Each call takes effect atomically under this object's lock. {@link Fault}s run before that, outside it.
 */
public final class HostileDisk implements Disk, AutoCloseable {

    /** A longer hole is durable at once, which spares the heap a copy of its bytes. */
    private static final long LONGEST_REVERTIBLE_HOLE = 1 << 20;

    private static final Path MEMORY = Path.of("/dev/shm");
    private static final long MEMORY_NEEDED = 4L << 30;

    private final Disk real = new LocalDisk();
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final AtomicLongArray counts = new AtomicLongArray(Operation.values().length);
    private final Set<Handle> handles = new HashSet<>();
    private final Map<Path, Object> locks = new HashMap<>();
    private final SplittableRandom random;
    private final Path scratch;
    private final Path root;
    private final Tree tree;
    private long capacity = 1L << 40;
    private long foreign;
    private long changesLeft = Long.MAX_VALUE;
    private volatile boolean stopped;

    /** Makes an empty disk in a scratch directory of its own, in memory where the machine has room. */
    public HostileDisk(long seed) throws IOException {
        random = new SplittableRandom(seed);
        boolean inMemory = Files.isWritable(MEMORY) && MEMORY.toFile().getUsableSpace() > MEMORY_NEEDED;
        Path parent = inMemory ? MEMORY : Path.of(System.getProperty("java.io.tmpdir"));
        scratch = Files.createTempDirectory(parent, "hostile-disk").toRealPath();
        root = Files.createDirectory(scratch.resolve("root"));
        tree = new Tree(root, Files.createDirectory(scratch.resolve("keepsakes")));
    }

    public Path root() {
        return root;
    }

    /** Begins to describe a fault. */
    public Fault on(Operation operation) {
        Fault fault = new Fault(operation);
        faults.add(fault);
        return fault;
    }

    /** Returns how many such calls have been made. {@link Fault#watch()} counts by path. */
    public long count(Operation operation) {
        return counts.get(operation.ordinal());
    }

    /** Returns how many calls have been made that {@linkplain Operation#changesDisk() change the disk}. */
    public long changes() {
        long total = 0;
        for (Operation operation : Operation.values()) {
            total += operation.changesDisk() ? count(operation) : 0;
        }
        return total;
    }

    /** Returns the path of each open file, once for each time it is open. */
    public synchronized List<Path> openFiles() {
        return handles.stream().map(handle -> handle.path).toList();
    }

    /** Says whether one of these files is open, with changes that a power cut could take. */
    public synchronized boolean hasUnsyncedBytes(Predicate<Path> files) {
        return handles.stream().anyMatch(handle -> files.test(handle.path) && !handle.inode.pages.isClean());
    }

    public synchronized void setCapacity(long bytes) throws IOException {
        tree.survey(root);
        capacity = bytes;
    }

    /** Sets how much of the volume other programs' files take. */
    public synchronized void setForeignBytes(long bytes) throws IOException {
        tree.survey(root);
        foreign = bytes;
    }

    /** Returns what {@code du} would for a file or directory: whole blocks, less holes. Directories take none. */
    public synchronized long allocatedBytes(Path path) throws IOException {
        return tree.survey(inside(path));
    }

    public void stop() {
        stopped = true;
    }

    /** Lets so many more calls change the disk, and stops at the next. A write that it stops at is torn. */
    public synchronized void stopAfter(long changes) {
        changesLeft = changes;
    }

    public boolean isStopped() {
        return stopped;
    }

    /** Runs again with every file closed and every lock free. What was unsynced is there, and still unsynced. */
    public synchronized void restartAfterKill() throws IOException {
        for (Handle handle : List.copyOf(handles)) {
            handle.close();
        }
        locks.clear();
        changesLeft = Long.MAX_VALUE;
        stopped = false;
    }

    /** Runs again after the seed has decided the fate of each file's unsynced bytes, and of each unsynced name. */
    public synchronized void restartAfterPowerCut() throws IOException {
        double namesKept = random.nextInt(5) / 4.0;
        Damage[] kinds = Damage.values();
        double filesSpared = random.nextInt(3) / 3.0;
        restartAfterPowerCut(
                () -> random.nextDouble() < namesKept,
                file -> random.nextDouble() < filesSpared ? Damage.KEPT : kinds[random.nextInt(kinds.length)]);
    }

    /** Runs again after a power cut that treats unsynced names, and each file's unsynced bytes, as told. */
    public synchronized void restartAfterPowerCut(BooleanSupplier keepName, Function<Path, Damage> damage)
            throws IOException {
        restartAfterKill();
        tree.cutPower(keepName, damage, random);
    }

    /** Runs again after a power cut that loses all that was unsynced. */
    public void restartWithOnlyWhatWasSynced() throws IOException {
        restartAfterPowerCut(() -> false, file -> Damage.LOST);
    }

    /** Makes all that is there durable, as time would. Only while no node runs. */
    public void settle() throws IOException {
        restartAfterPowerCut(() -> true, file -> Damage.KEPT);
    }

    /** Removes the scratch directory, and fails if a file was left open. */
    @Override
    public synchronized void close() throws IOException {
        List<Path> leaked = openFiles();
        restartAfterKill();
        stop();
        real.deleteTree(scratch);
        if (!leaked.isEmpty()) {
            throw new AssertionError("Files were left open: " + leaked);
        }
    }

    @Override
    public DiskFile open(Path file, Access access) throws IOException {
        Path path = inside(file);
        return call(access == Access.CREATE ? Operation.CREATE : Operation.OPEN, path, _ -> {
            Inode before = tree.look(path);
            DiskFile open = real.open(path, access);
            return new Handle(path, before == null ? tree.look(path) : before, open);
        });
    }

    @Override
    public Status status(Path path) throws IOException {
        return call(Operation.STATUS, path, _ -> {
            Status status = real.status(path);
            if (status == null && path.startsWith(root)) {
                tree.look(inside(path));
            }
            return status;
        });
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return call(
                Operation.LIST,
                directory,
                _ -> real.list(directory).stream().sorted().toList());
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        call(Operation.CREATE_DIRECTORY, directory, _ -> {
            if (tree.look(inside(directory)) == null && usable() < BLOCK) {
                throw noSpace();
            }
            real.createDirectory(directory);
            return tree.look(inside(directory));
        });
    }

    @Override
    public void move(Path from, Path to) throws IOException {
        call(Operation.MOVE, from, _ -> {
            Inode moved = tree.look(inside(from));
            tree.look(inside(to));
            real.move(from, to);
            tree.moved(moved, inside(to));
            handles.stream().filter(handle -> handle.inode == moved).forEach(handle -> handle.path = inside(to));
            return null;
        });
    }

    @Override
    public boolean delete(Path path) throws IOException {
        return call(Operation.DELETE, path, _ -> {
            tree.look(inside(path));
            boolean deleted = real.delete(path);
            tree.look(inside(path));
            return deleted;
        });
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        call(Operation.SYNC_DIRECTORY, directory, ignored -> {
            if (!ignored && !root.getParent().startsWith(directory)) {
                tree.syncDirectory(inside(directory));
            }
            return null;
        });
    }

    @Override
    public boolean punchHole(Path file, long offset, long length) throws IOException {
        return call(Operation.PUNCH_HOLE, file, ignored -> {
            if (!ignored) {
                punch(inside(file), offset, length);
            }
            return !ignored;
        });
    }

    @Override
    public Volume volume(Path path) throws IOException {
        return call(Operation.VOLUME, path, _ -> new Volume(capacity, usable()));
    }

    @Override
    public Closeable tryLock(Path file) throws IOException {
        Path path = inside(file);
        return call(Operation.LOCK, path, _ -> {
            if (tree.look(path) == null) {
                Files.createFile(path);
            }
            Object holder = new Object();
            return locks.putIfAbsent(path, holder) == null ? () -> unlock(path, holder) : null;
        });
    }

    private synchronized void unlock(Path path, Object holder) {
        locks.remove(path, holder);
    }

    private void punch(Path path, long offset, long length) throws IOException {
        Inode inode = tree.look(path);
        if (inode == null) {
            throw new NoSuchFileException(path.toString());
        }
        long end = Math.min(offset + length, inode.pages.size());
        if (offset < end) {
            try (DiskFile file = real.open(path, Access.WRITE)) {
                if (end - offset <= LONGEST_REVERTIBLE_HOLE) {
                    inode.pages.remember(file, offset, end);
                }
                file.write(ByteBuffer.allocate(Math.toIntExact(end - offset)), offset);
            }
            inode.pages.punched(offset, offset + length);
            tree.charge(inode);
        }
    }

    private long usable() {
        return Math.max(0, capacity - foreign - tree.used());
    }

    private Path inside(Path path) {
        Path absolute = path.toAbsolutePath().normalize();
        if (!absolute.startsWith(root)) {
            throw new IllegalArgumentException(path + " is not on this disk, whose root is " + root);
        }
        return absolute;
    }

    private interface Effect<T> {
        T apply(boolean ignored) throws IOException;
    }

    private <T> T call(Operation operation, Path path, Effect<T> effect) throws IOException {
        return apply(operation, strike(operation, path), effect);
    }

    private boolean strike(Operation operation, Path path) throws IOException {
        requireRunning();
        counts.incrementAndGet(operation.ordinal());
        boolean ignored = false;
        for (Fault fault : faults) {
            ignored |= fault.strike(operation, path);
        }
        return ignored;
    }

    private synchronized <T> T apply(Operation operation, boolean ignored, Effect<T> effect) throws IOException {
        requireRunning();
        if (operation.changesDisk() && changesLeft-- == 0) {
            stop();
            if (operation == Operation.WRITE) {
                effect.apply(ignored);
            }
            requireRunning();
        }
        return effect.apply(ignored);
    }

    private void requireRunning() throws IOException {
        if (stopped) {
            throw new IOException("The disk has stopped");
        }
    }

    private static IOException noSpace() {
        return new IOException("No space left on device");
    }

    private final class Handle implements DiskFile {
        private final Inode inode;
        private final DiskFile file;
        private volatile Path path;

        Handle(Path path, Inode inode, DiskFile file) {
            this.path = path;
            this.inode = inode;
            this.file = file;
            inode.handles++;
            handles.add(this);
        }

        @Override
        public int read(ByteBuffer into, long position) throws IOException {
            return call(Operation.READ, path, _ -> file.read(into, position));
        }

        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            call(Operation.WRITE, path, _ -> {
                int wanted = stopped ? random.nextInt(from.remaining() + 1) : from.remaining();
                int length = fitting(position, wanted);
                inode.pages.write(file, from.slice(from.position(), length), position);
                from.position(from.position() + length);
                tree.charge(inode);
                if (length < wanted) {
                    throw noSpace();
                }
                return null;
            });
        }

        @Override
        public long size() throws IOException {
            return call(Operation.SIZE, path, _ -> file.size());
        }

        @Override
        public void truncate(long size) throws IOException {
            call(Operation.TRUNCATE, path, _ -> {
                inode.pages.truncate(file, size);
                tree.charge(inode);
                return null;
            });
        }

        @Override
        public void sync() throws IOException {
            boolean lie;
            try {
                lie = strike(Operation.SYNC, path);
            } catch (IOException e) {
                dropDirtyPages();
                throw e;
            }
            apply(Operation.SYNC, lie, ignored -> {
                inode.pages.found(file.size());
                if (!ignored) {
                    inode.pages.sync();
                }
                return null;
            });
        }

        @Override
        public void close() throws IOException {
            synchronized (HostileDisk.this) {
                if (handles.remove(this)) {
                    inode.handles--;
                    tree.charge(inode);
                    file.close();
                }
            }
        }

        private void dropDirtyPages() throws IOException {
            synchronized (HostileDisk.this) {
                if (!stopped) {
                    inode.pages.failSync(file);
                }
            }
        }

        /** Returns how much of a write the volume has room for. */
        private int fitting(long position, int length) {
            long room = usable();
            for (long at = position; at < position + length; at = Disk.blocks(at + 1)) {
                room -= inode.pages.isAllocated(at) ? 0 : BLOCK;
                if (room < 0) {
                    return (int) (at - position);
                }
            }
            return length;
        }
    }
}
