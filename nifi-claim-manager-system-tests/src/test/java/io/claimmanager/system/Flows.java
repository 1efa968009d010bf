package io.claimmanager.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.harness.Connection;
import io.claimmanager.harness.FileTree;
import io.claimmanager.harness.Group;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.Processor;
import io.claimmanager.harness.Repositories;
import io.claimmanager.harness.Wait;
import io.claimmanager.trial.Outcome;
import io.claimmanager.trial.Payload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Pieces that the tests share. */
final class Flows {
    private Flows() {}

    /** Ours, set to give content back soon after it is dropped. */
    static NiFiHome oursWithoutArchive() {
        return oursWithArchive().set(NiFiHome.ARCHIVE_ENABLED, false);
    }

    static NiFiHome oursWithArchive() {
        return NiFiHome.scratch().use(Repositories.OURS).set(NiFiHome.SEGMENT_IDLE_TIME, "1 sec");
    }

    /** Takes the files of a directory, deleting each once its commit has returned. */
    static Processor getFile(Group flow, Path directory, int batchSize) {
        return flow.add(
                        "GetFile",
                        Map.of("Input Directory", directory.toString(), "Batch Size", String.valueOf(batchSize)))
                .every(Duration.ofMillis(1));
    }

    /** Deals payloads out among the directories of running GetFiles, and returns once all are taken. */
    static void feed(List<Path> directories, List<Payload> payloads) {
        for (int i = 0; i < payloads.size(); i++) {
            payloads.get(i).writeTo(directories.get(i % directories.size()));
        }
        directories.forEach(directory -> awaitFewerFiles(directory, 1));
    }

    static void awaitFewerFiles(Path directory, int limit) {
        Wait.until(
                directory + " has fewer than " + limit + " files",
                () -> FileTree.files(directory).size(),
                count -> count < limit);
    }

    static void awaitNoSegments(NiFiHome home) {
        Wait.until("no content is left outside the archive", home.container()::segments, Collection::isEmpty);
    }

    static void assertFlawless(Outcome outcome) {
        assertThat(outcome.accepted()).as("accepted").isPositive();
        assertThat(outcome.damaged()).as("delivered with wrong bytes").isEmpty();
        assertThat(outcome.lost())
                .as("lost, of %d accepted", outcome.accepted())
                .isEmpty();
    }

    static void assertHoldsExactly(Connection queue, Collection<Payload> payloads) {
        queue.awaitQueued(payloads.size());
        Map<String, byte[]> contents = queue.contents();
        payloads.forEach(payload ->
                assertThat(contents.get(payload.name())).as(payload.name()).isEqualTo(payload.bytes()));
    }
}
