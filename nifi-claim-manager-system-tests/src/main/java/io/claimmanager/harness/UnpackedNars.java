package io.claimmanager.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Spares each new home the unpacking of NiFi's NARs. A stale copy is harmless: NiFi compares digests, and deletes what
 * it unpacks again, so it never writes through a link.
 */
final class UnpackedNars {
    private static final String IN_HOME = "work/nar";

    private UnpackedNars() {}

    static void lendTo(NiFiHome home) {
        if (!Files.exists(home.resolve(IN_HOME))) {
            FileTree.share(kept(), home.resolve(IN_HOME));
        }
    }

    static void keepFrom(NiFiHome home) {
        if (!Files.exists(kept())) {
            Path partial = Unchecked.get(() -> Files.createTempDirectory(Distribution.cache(), "partial-"));
            FileTree.share(home.resolve(IN_HOME), partial);
            boolean first = partial.toFile().renameTo(kept().toFile());
            if (!first) {
                FileTree.delete(partial);
            }
        }
    }

    private static Path kept() {
        return Distribution.cache().resolve("unpacked");
    }
}
