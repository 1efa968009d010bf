package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.apache.nifi.controller.repository.ContentRepository;
import org.apache.nifi.controller.repository.claim.ContentClaim;

/** A seeded sequence of calls on a content repository. It writes down each result, and each kind of failure. */
final class ContentScript {
    private final ContentRepository repository;
    private final Path file;
    private final SplittableRandom random;
    private final List<ContentClaim> claims = new ArrayList<>();
    private final List<String> transcript = new ArrayList<>();

    ContentScript(ContentRepository repository, Path scratchFile, long seed) {
        this.repository = repository;
        this.file = scratchFile;
        this.random = new SplittableRandom(seed);
    }

    List<String> run(int steps) throws IOException {
        for (int step = 0; step < steps; step++) {
            int index = random.nextInt(claims.size() + 1);
            ContentClaim claim = index == claims.size() ? null : claims.get(index);
            int size = claim == null ? 0 : (int) claim.getLength();
            switch (random.nextInt(12)) {
                case 0, 1 -> note("write", this::write);
                case 2 ->
                    note("import stream", () -> repository.importFrom(new ByteArrayInputStream(bytes()), create()));
                case 3 -> note("import file", () -> repository.importFrom(Files.write(file, bytes()), create()));
                case 4 -> note("clone", () -> cloneOf(claim));
                case 5 -> note("read", () -> read(claim, size));
                case 6 -> note("export", () -> export(claim, size));
                case 7 -> note("export file", () -> exportToFile(claim, size));
                case 8 -> note("size", () -> repository.size(claim) + " " + repository.isAccessible(claim));
                case 9 -> note("count", () -> count(claim));
                case 10 -> note("write again", () -> claim != null && size == 0 ? "empty" : repository.write(claim));
                default -> note("release", () -> release(claim, index));
            }
        }
        for (ContentClaim claim : claims) {
            note("at the end", () -> read(claim, 0));
        }
        return transcript;
    }

    private void note(String call, Callable<Object> action) {
        try {
            transcript.add(call + ": " + action.call());
        } catch (Exception e) {
            transcript.add(call + " throws " + e.getClass().getSimpleName());
        }
    }

    private ContentClaim create() throws IOException {
        claims.add(repository.create(random.nextBoolean()));
        return claims.getLast();
    }

    private Object write() throws IOException {
        ContentClaim claim = create();
        List<Object> seen = new ArrayList<>(List.of(claim.getLength()));
        OutputStream out = repository.write(claim);
        for (int pieces = random.nextInt(4); pieces > 0; pieces--) {
            out.write(bytes());
            out.write(pieces);
            out.flush();
            seen.add(read(claim, 0)); // while the stream is open
        }
        out.close();
        seen.add(claim.getLength());
        seen.add(catchThrowable(() -> out.write(1)) instanceof IOException);
        return seen;
    }

    private Object cloneOf(ContentClaim claim) throws IOException {
        ContentClaim copy = repository.clone(claim, false);
        return copy != null && claims.add(copy) ? read(copy, 0) : null;
    }

    private Object read(ContentClaim claim, int mostToSkip) throws IOException {
        try (InputStream in = repository.read(claim)) {
            in.skipNBytes(random.nextInt(mostToSkip + 1));
            return in.read() + " " + Payloads.fingerprint(in.readAllBytes()) + " " + in.read();
        }
    }

    private Object export(ContentClaim claim, int size) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        long copied = random.nextBoolean()
                ? repository.exportTo(claim, out)
                : repository.exportTo(claim, out, offset(size), random.nextInt(size + 2));
        return copied + " " + Payloads.fingerprint(out.toByteArray());
    }

    private Object exportToFile(ContentClaim claim, int size) throws IOException {
        Files.deleteIfExists(file);
        if (random.nextBoolean()) {
            Files.write(file, bytes());
        }
        boolean append = random.nextBoolean();
        int offset = random.nextInt(size + 1);
        long copied = random.nextBoolean()
                ? repository.exportTo(claim, file, append)
                : repository.exportTo(claim, file, append, offset, random.nextInt(size - offset + 2));
        return copied + " " + (Files.exists(file) ? Payloads.fingerprint(Files.readAllBytes(file)) : "no file");
    }

    /** A count belongs to a file, and which claims share one is each repository's own choice. So this gives changes. */
    private Object count(ContentClaim claim) {
        int before = repository.getClaimantCount(claim);
        return List.of(
                before > 0,
                repository.incrementClaimaintCount(claim) - before,
                repository.decrementClaimantCount(claim) - before);
    }

    private Object release(ContentClaim claim, int index) {
        if (claim == null) {
            return repository.remove(claim);
        }
        claims.remove(index);
        int change = repository.getClaimantCount(claim) - repository.decrementClaimantCount(claim);
        repository.remove(claim);
        return change;
    }

    private int offset(int size) {
        return random.nextInt(5) == 0 ? (random.nextBoolean() ? -1 : size + 1) : random.nextInt(size + 1);
    }

    private byte[] bytes() {
        byte[] bytes = new byte[random.nextInt(1 << random.nextInt(18))];
        random.nextBytes(bytes);
        return bytes;
    }
}
