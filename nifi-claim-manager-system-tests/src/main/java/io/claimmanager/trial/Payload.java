package io.claimmanager.trial;

import io.claimmanager.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Test data whose bytes follow from its name, so that whatever comes out of a flow can be checked on its own. */
public record Payload(Size size, int number) {
    /** Lengths are spread evenly over the powers of two in a range. */
    public enum Size {
        /** Empty to 255 bytes. */
        TINY(0, 8),
        /** 1 to 2 KB. */
        SMALL(10, 11),
        /** Empty to 256 KB. */
        MIXED(0, 18),
        /** 1 to 2 MB. */
        LARGE(20, 21);

        private final int lowestPower;
        private final int highestPower;

        Size(int lowestPower, int highestPower) {
            this.lowestPower = lowestPower;
            this.highestPower = highestPower;
        }

        /** The payloads numbered from {@code first} on. */
        public List<Payload> range(int first, int count) {
            return IntStream.range(first, first + count)
                    .mapToObj(number -> new Payload(this, number))
                    .toList();
        }
    }

    public static Payload named(String name) {
        String[] parts = name.split("-", 2);
        return new Payload(Size.valueOf(parts[0].toUpperCase(Locale.ROOT)), Integer.parseInt(parts[1]));
    }

    public String name() {
        return size.name().toLowerCase(Locale.ROOT) + "-" + number;
    }

    public byte[] bytes() {
        SplittableRandom random = new SplittableRandom((long) size.highestPower << 32 | number);
        byte[] bytes = new byte[(int) Math.pow(2, random.nextDouble(size.lowestPower, size.highestPower)) - 1];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Appears in the directory whole: GetFile passes over the hidden name that it is written under. */
    public void writeTo(Path directory) {
        Unchecked.run(
                () -> Files.move(Files.write(directory.resolve("." + name()), bytes()), directory.resolve(name())));
    }
}
