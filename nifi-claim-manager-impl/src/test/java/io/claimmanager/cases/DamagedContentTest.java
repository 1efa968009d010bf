package io.claimmanager.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.claimmanager.testkit.Address;
import io.claimmanager.testkit.Operation;
import io.claimmanager.testkit.TestNode;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.nifi.controller.repository.ContentNotFoundException;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.MissingFlowFileException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** NiFi drops a FlowFile whose content is not found. That must be said of missing bytes, and of nothing else. */
class DamagedContentTest extends NodeCase {
    private static final int SIZE = 20 * KB;

    /** The ways in which a processor uses content. */
    enum Use {
        CALLBACK((session, flowFile) -> session.read(flowFile, InputStream::readAllBytes)),
        STREAM(TestNode::read),
        REWRITE((session, flowFile) -> session.write(flowFile, InputStream::transferTo)),
        APPEND((session, flowFile) -> session.append(flowFile, out -> out.write(1))),
        EXPORT((session, flowFile) -> session.exportTo(flowFile, OutputStream.nullOutputStream())),
        MERGE((session, flowFile) -> session.merge(List.of(flowFile), session.create()));

        private final BiConsumer<ProcessSession, FlowFile> action;

        Use(BiConsumer<ProcessSession, FlowFile> action) {
            this.action = action;
        }
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheFlowFilesInTheLostEndOfAFileFail(Use use) throws IOException {
        start(rig.node().archive(false));
        byte[] whole = Payloads.of(SIZE);
        ingest("a", whole);
        Address cut = ingest("b", Payloads.of(SIZE));
        ingest("b", Payloads.of(SIZE));
        node.close();
        try (RandomAccessFile file = new RandomAccessFile(node.file(cut).toFile(), "rw")) {
            file.setLength(cut.offset() + SIZE / 2);
        }
        restart();

        assertFailsAsMissing("b", use);
        assertFailsAsMissing("b", use);

        settle();
        assertThat(queued("b")).isZero();
        assertThat(node.drain("a")).containsExactly(whole);
        assertNothingRemains();
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheFlowFilesOfADeletedFileFail(Use use) throws IOException {
        start(rig.node().archive(false).segmentSize("1 KB"));
        byte[] whole = Payloads.of(SIZE);
        ingest("a", whole);
        Address gone = ingest("b", Payloads.of(SIZE));
        node.close();
        Files.delete(node.file(gone));
        restart();

        assertFailsAsMissing("b", use);

        assertThat(queued("b")).isZero();
        assertThat(node.drain("a")).containsExactly(whole);
        assertNothingRemains();
    }

    @ParameterizedTest
    @EnumSource
    void anInputErrorKeepsTheFlowFile(Use use) throws IOException {
        start(rig.node().archive(false));
        assertSurvives(use, () -> rig.disk().on(Operation.READ).fail()::close);
    }

    @ParameterizedTest
    @EnumSource
    void havingNoFreeDescriptorKeepsTheFlowFile(Use use) throws IOException {
        start(rig.node().archive(false));
        assertSurvives(
                use,
                () -> rig.disk().on(Operation.OPEN).run(file -> {
                    throw new FileSystemException(file.toString(), null, "Too many open files");
                })::close);
    }

    /** Java reports every failure to open a file as "not found". A link to itself is one that any user can cause. */
    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aFileThatTheRealSystemCannotOpenKeepsTheFlowFile(@TempDir Path home) throws IOException {
        start(onRealDisk(home).archive(false));
        assertSurvives(Use.CALLBACK, () -> {
            Path file = content().active().getFirst();
            Path aside = Files.move(file, home.resolve("aside"));
            Files.createSymbolicLink(file, file);
            return () -> {
                Files.delete(file);
                Files.move(aside, file);
            };
        });
        node.close();
    }

    @Test
    void aVolumeThatIsUnmountedUnderARunningNodeKeepsTheFlowFile(@TempDir Path home) throws IOException {
        start(onRealDisk(home).archive(false));
        assertSurvives(Use.CALLBACK, () -> {
            Path aside = Files.move(node.contentDirectory(), home.resolve("aside"));
            return () -> Files.move(aside, node.contentDirectory());
        });
        node.close();
    }

    /** Begins a fault, and returns what ends it. */
    private interface Trouble {
        Closeable begin() throws IOException;
    }

    private void assertSurvives(Use use, Trouble trouble) throws IOException {
        byte[] bytes = Payloads.of(SIZE);
        ingest("a", bytes);
        settle();

        try (Closeable fault = trouble.begin()) {
            assertThat(causesOfFailing("a", use))
                    .noneMatch(cause -> cause instanceof ContentNotFoundException)
                    .noneMatch(cause -> cause instanceof MissingFlowFileException);
        }

        assertThat(node.drain("a")).containsExactly(bytes);
    }

    private void assertFailsAsMissing(String queue, Use use) {
        assertThat(causesOfFailing(queue, use)).anyMatch(cause -> cause instanceof MissingFlowFileException);
    }

    private List<Throwable> causesOfFailing(String queue, Use use) {
        ProcessSession session = node.session(queue);
        Throwable failure = catchThrowable(() -> use.action.accept(session, session.get()));
        session.rollback();
        assertThat(failure).as("the failure").isNotNull();
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    }
}
