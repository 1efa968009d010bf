package io.claimmanager.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A file on an asynchronous channel whose work runs on the calling thread. That is the JDK's one way to positional
 * I/O and {@code fdatasync} that ignores interrupts: NiFi interrupts processor threads, and an interrupt closes a
 * {@code FileChannel} for everyone who shares it.
 */
final class LocalFile implements DiskFile {

    /** The JDK copies heap buffers through a direct one of the same size, which it keeps for each thread. */
    private static final int LARGEST_CALL = 256 * 1024;

    private static final ExecutorService CALLING_THREAD = new CallingThread();

    private final AsynchronousFileChannel channel;

    private LocalFile(AsynchronousFileChannel channel) {
        this.channel = channel;
    }

    static LocalFile open(Path file, Disk.Access access) throws IOException {
        Set<OpenOption> options = switch (access) {
            case READ -> Set.of(READ);
            case WRITE -> Set.of(READ, WRITE);
            case CREATE -> Set.of(READ, WRITE, CREATE_NEW);
        };
        return new LocalFile(AsynchronousFileChannel.open(file, options, CALLING_THREAD));
    }

    @Override
    public int read(ByteBuffer into, long position) throws IOException {
        int start = into.position();
        int limit = into.limit();
        try {
            int read = 0;
            while (read >= 0 && into.position() < limit) {
                limitToOneCall(into, limit);
                read = result(channel.read(into, position + into.position() - start));
            }
        } finally {
            into.limit(limit);
        }
        return into.position() - start;
    }

    @Override
    public void write(ByteBuffer from, long position) throws IOException {
        int start = from.position();
        int limit = from.limit();
        try {
            while (from.position() < limit) {
                limitToOneCall(from, limit);
                result(channel.write(from, position + from.position() - start));
            }
        } finally {
            from.limit(limit);
        }
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    @Override
    public void sync() throws IOException {
        channel.force(false);
    }

    void syncWithMetadata() throws IOException {
        channel.force(true);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static void limitToOneCall(ByteBuffer buffer, int limit) {
        buffer.limit(buffer.position() + Math.min(LARGEST_CALL, limit - buffer.position()));
    }

    private static int result(Future<Integer> call) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return call.get();
                } catch (InterruptedException e) { // only where the system completes calls later, as Windows does
                    interrupted = true;
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static final class CallingThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable work) {
            work.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
