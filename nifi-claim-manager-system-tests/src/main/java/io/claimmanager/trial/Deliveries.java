package io.claimmanager.trial;

import io.claimmanager.harness.FileTree;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The far end of a flow: a directory that PutFile writes, and a check of every byte that arrives there. */
public final class Deliveries {
    private final Path directory;
    private final Set<Payload> whole = new HashSet<>();
    private final Set<Payload> damaged = new HashSet<>();

    public Deliveries(Path directory) {
        this.directory = directory;
    }

    /** Adds the processor that delivers here. What it fails to write, it tries again. */
    public Processor addSink(Group flow) {
        Processor sink = flow.add(
                        "PutFile", Map.of("Directory", directory.toString(), "Conflict Resolution Strategy", "replace"))
                .dropping("success");
        flow.connect(sink, sink, "failure");
        return sink;
    }

    /** Checks and removes what has arrived. Call it after a crash too, or a repeated delivery could hide a bad one. */
    public void collect() {
        for (Path file : FileTree.files(directory)) {
            String name = file.getFileName().toString();
            if (!name.startsWith(".")) {
                Payload payload = Payload.named(name);
                boolean exact = Arrays.equals(Unchecked.get(() -> Files.readAllBytes(file)), payload.bytes());
                (exact ? whole : damaged).add(payload);
                Unchecked.run(() -> Files.delete(file));
            }
        }
    }

    /** Compares all that has arrived since the last call with what the flow had accepted. */
    public Outcome settle(Collection<Payload> accepted) {
        collect();
        Set<Payload> lost = new HashSet<>(accepted);
        lost.removeAll(whole);
        lost.removeAll(damaged);
        Outcome outcome = new Outcome(accepted.size(), Set.copyOf(lost), Set.copyOf(damaged));
        whole.clear();
        damaged.clear();
        return outcome;
    }
}
