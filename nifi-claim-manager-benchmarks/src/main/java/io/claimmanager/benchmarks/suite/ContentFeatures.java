package io.claimmanager.benchmarks.suite;

import io.claimmanager.benchmarks.driver.Driver;
import io.claimmanager.benchmarks.driver.Payload;
import io.claimmanager.benchmarks.run.Machine;
import io.claimmanager.benchmarks.run.Trial;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/** Times what a processor can do with content, through NiFi's own session. */
record ContentFeatures(int size, Duration budget) implements Trial {

    private static final String IMPORT = "Import a file and commit";
    private static final String EXPORT = "Export to a file";
    private static final String CLONE = "Clone and commit";
    private static final String SEEK = "Read 500 B at an offset";
    static final List<String> OPERATIONS = List.of(IMPORT, EXPORT, CLONE, SEEK);

    private static final int PIECE = 500;
    /** As many large imports as fit in a turn. They all stay in the page cache. */
    private static final long TOUCHED_IMPORTS = 16;

    private static final String IMPORTED = "b";
    private static final String CLONED = "c";

    @Override
    public Map<String, Double> run(TestNode.Builder settings) throws IOException {
        Stopwatch watch = new Stopwatch(budget);
        try (TestNode node = settings.swapThreshold(Integer.MAX_VALUE).start()) {
            Path file = node.contentDirectory().resolveSibling("exported");
            new Driver(node).fill(1, size);
            ProcessSession session = node.session(Driver.INGESTED);
            FlowFile held = session.get();
            Payload payload = Payload.of(held.getId(), 0, size);

            Random random = new Random(1);
            byte[] buffer = new byte[PIECE];
            watch.repeat(SEEK, () -> {
                int offset = random.nextInt(size - PIECE);
                try (InputStream in = session.read(held)) {
                    in.skipNBytes(offset);
                    payload.slice(offset, PIECE).check(in, buffer);
                }
            });

            watch.repeat(() -> {
                Files.deleteIfExists(file);
                watch.time(EXPORT, () -> {
                    session.exportTo(held, file, false);
                    return file;
                });
            });
            try (InputStream in = Files.newInputStream(file)) {
                payload.check(in);
            }
            session.rollback();

            watch.repeat(CLONE, () -> {
                FlowFile original = session.get();
                session.transfer(session.clone(original), TestNode.to(CLONED));
                session.transfer(original, TestNode.to(Driver.INGESTED));
                session.commit();
            });
            checkFirst(node, CLONED, payload);

            Machine.touchMemory(node.contentDirectory(), TOUCHED_IMPORTS * size);
            watch.repeat(IMPORT, () -> {
                session.transfer(session.importFrom(file, true, session.create()), TestNode.to(IMPORTED));
                session.commit();
            });
            checkFirst(node, IMPORTED, payload);
        }
        return watch.millis();
    }

    private static void checkFirst(TestNode node, String queue, Payload payload) {
        ProcessSession session = node.session(queue);
        session.read(session.get(), payload::check);
        session.rollback();
    }
}
