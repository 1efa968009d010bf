package io.claimmanager.testkit;

import static io.claimmanager.disk.Disk.BLOCK;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/**
 * How one file on the platter differs from the real file, which plays the page cache. The platter holds the real
 * file's first {@code syncedSize} bytes, except for the pages in {@code platter}.
 */
final class Pages {

    private final TreeMap<Integer, Old> platter = new TreeMap<>();
    /** Pages that a failed sync marked clean: no sync writes them until they change again. */
    private final BitSet dropped = new BitSet();

    private final BitSet holes = new BitSet();
    private long size;
    private long syncedSize;

    private record Old(byte[] bytes, boolean hole) {}

    long size() {
        return size;
    }

    long allocated() {
        return Disk.blocks(size) - (long) holes.cardinality() * BLOCK;
    }

    boolean isAllocated(long position) {
        return position < Disk.blocks(size) && !holes.get(page(position));
    }

    boolean isClean() {
        return size == syncedSize && platter.isEmpty();
    }

    /** Notes a length that the file was given behind the disk's back. Bytes cut off that way cannot come back. */
    void found(long actualSize) {
        if (actualSize < size) {
            syncedSize = Math.min(syncedSize, actualSize);
        }
        resize(actualSize);
    }

    void write(DiskFile file, ByteBuffer bytes, long position) throws IOException {
        long end = position + bytes.remaining();
        if (end > position) {
            remember(file, position, end);
            file.write(bytes, position);
            resize(Math.max(size, end));
            holes.clear(page(position), pageAfter(end));
        }
    }

    void truncate(DiskFile file, long newSize) throws IOException {
        if (newSize < size) {
            remember(file, newSize, size);
            file.truncate(newSize);
            resize(newSize);
        }
    }

    /** Call before a range is punched. */
    void remember(DiskFile file, long from, long to) throws IOException {
        dropped.clear(page(from), pageAfter(to));
        if (from < syncedSize) {
            for (int page = page(from); page < pageAfter(Math.min(to, syncedSize)); page++) {
                keepOld(file, page);
            }
        }
    }

    void punched(long from, long to) {
        int end = to >= Disk.blocks(size) ? pageAfter(size) : page(to);
        holes.set(Math.min(pageAfter(from), end), end);
    }

    void sync() {
        platter.keySet().removeIf(page -> !dropped.get(page));
        syncedSize = size;
    }

    void failSync(DiskFile file) throws IOException {
        for (int page = page(syncedSize); size > syncedSize && page < pageAfter(size); page++) {
            keepOld(file, page);
        }
        platter.keySet().forEach(dropped::set);
    }

    /** Rewrites the real file as the platter might hold it. */
    void cutPower(DiskFile file, Damage damage, RandomGenerator random) throws IOException {
        long length = switch (damage) {
            case LOST -> syncedSize;
            case HALVED -> size > syncedSize ? random.nextLong(syncedSize, size) : size;
            default -> size;
        };
        for (int page = page(syncedSize); page < pageAfter(length); page++) {
            long start = Math.max(syncedSize, (long) page * BLOCK);
            long end = Math.min(length, (page + 1L) * BLOCK);
            if (start < end && !reached(damage, random)) {
                byte[] bytes = new byte[(int) (end - start)];
                if (damage == Damage.GARBLED) {
                    random.nextBytes(bytes);
                }
                file.write(ByteBuffer.wrap(bytes), start);
            }
        }
        for (Map.Entry<Integer, Old> old : platter.entrySet()) {
            if (dropped.get(old.getKey()) || !reached(damage, random)) {
                file.write(ByteBuffer.wrap(old.getValue().bytes()), (long) old.getKey() * BLOCK);
                holes.set(old.getKey(), old.getValue().hole());
            }
        }
        file.truncate(length);
        resize(length);
        dropped.clear();
        sync();
    }

    private static boolean reached(Damage damage, RandomGenerator random) {
        return switch (damage) {
            case KEPT, HALVED -> true;
            case LOST, ZEROED -> false;
            case PATCHY, GARBLED -> random.nextBoolean();
        };
    }

    private void keepOld(DiskFile file, int page) throws IOException {
        if (!platter.containsKey(page)) {
            long start = (long) page * BLOCK;
            byte[] bytes = new byte[BLOCK];
            file.read(ByteBuffer.wrap(bytes), start);
            Arrays.fill(bytes, Math.clamp(syncedSize - start, 0, BLOCK), BLOCK, (byte) 0);
            platter.put(page, new Old(bytes, holes.get(page)));
        }
    }

    private void resize(long newSize) {
        size = newSize;
        if (holes.length() > pageAfter(size)) {
            holes.clear(pageAfter(size), holes.length());
        }
    }

    private static int page(long position) {
        return Math.toIntExact(position / BLOCK);
    }

    private static int pageAfter(long end) {
        return page(end + BLOCK - 1);
    }
}
