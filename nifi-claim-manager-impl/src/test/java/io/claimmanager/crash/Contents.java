package io.claimmanager.crash;

import io.claimmanager.testkit.Address;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.apache.nifi.flowfile.FlowFile;

/** The bytes that each version of a FlowFile must have, and what provenance remembers of where they were. */
final class Contents {

    /** The attribute that holds a FlowFile's version. */
    static final String VERSION = "version";

    /** A provenance event. It outlives its FlowFile, and even its commit. */
    record Event(Address address, byte[] bytes) {}

    private final List<byte[]> versions = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();

    static long version(FlowFile flowFile) {
        return Long.parseLong(flowFile.getAttribute(VERSION));
    }

    static byte[] random(RandomGenerator random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static void requireSame(byte[] expected, byte[] actual, Object what) {
        int at = Arrays.mismatch(expected, actual);
        if (at >= 0) {
            byte[] there = Arrays.copyOfRange(actual, at, Math.min(actual.length, at + 8));
            throw new Violation(
                    Violation.Kind.CONTENT,
                    "%s has %d bytes of %d, and from byte %d reads %s"
                            .formatted(what, actual.length, expected.length, at, Arrays.toString(there)));
        }
    }

    synchronized long newVersion(byte[] bytes) {
        versions.add(bytes);
        return versions.size() - 1L;
    }

    synchronized byte[] of(FlowFile flowFile) {
        return versions.get((int) version(flowFile));
    }

    synchronized void remember(List<Event> more) {
        events.addAll(more);
    }

    synchronized List<Event> events() {
        return List.copyOf(events);
    }

    /** Picks an event, more often a recent one. */
    synchronized Optional<Event> anyEvent(RandomGenerator random) {
        if (events.isEmpty()) {
            return Optional.empty();
        }
        int reach = random.nextBoolean() ? events.size() : Math.min(events.size(), 12);
        return Optional.of(events.get(events.size() - 1 - random.nextInt(reach)));
    }
}
