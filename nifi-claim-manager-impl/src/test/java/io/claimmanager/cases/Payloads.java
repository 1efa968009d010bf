package io.claimmanager.cases;

import io.claimmanager.testkit.TestNode;
import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Content that differs from all other content. */
final class Payloads {
    private static final AtomicLong SEEDS = new AtomicLong();

    private Payloads() {}

    static byte[] of(int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(SEEDS.incrementAndGet()).nextBytes(bytes);
        return bytes;
    }

    static List<byte[]> many(int count, int size) {
        return Stream.generate(() -> of(size)).limit(count).toList();
    }

    /** Brings that many FlowFiles into a queue, a thousand to a commit, and returns their contents. */
    static List<byte[]> fill(TestNode node, String queue, int count, int size) {
        List<byte[]> contents = many(count, size);
        for (int from = 0; from < count; from += 1000) {
            node.ingest(
                    queue, contents.subList(from, Math.min(count, from + 1000)).toArray(byte[][]::new));
        }
        return contents;
    }

    static String fingerprint(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return bytes.length + " bytes #" + Long.toHexString(checksum.getValue());
    }

    static List<String> fingerprints(Collection<byte[]> contents) {
        return contents.stream().map(Payloads::fingerprint).sorted().toList();
    }
}
