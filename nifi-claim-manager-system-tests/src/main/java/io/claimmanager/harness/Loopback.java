package io.claimmanager.harness;

import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Keeps the harness's servers off the network. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";
    private static final int CLONE_NEWNET = 0x40000000;
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(10_000, 30_000));

    private Loopback() {}

    /** Returns a new port from below the range that systems use for outgoing connections, so that it stays free. */
    public static int freePort() {
        return Unchecked.get(() -> {
            while (true) {
                try (ServerSocket socket =
                        new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                    return socket.getLocalPort();
                } catch (BindException taken) {
                    // try the next
                }
            }
        });
    }

    public static URI uri(int port, String path) {
        return URI.create("http://" + HOST + ":" + port + path);
    }

    /**
     * Runs work on a new thread, in a network namespace that has only loopback. It is for servers that always bind
     * every address: ListenHTTP and the cluster protocol. Linux and root only.
     *
     * <p>The processes and platform threads that the work starts inherit the namespace, so it must make its own
     * {@link NiFiNode} and clients, and use no shared pool or virtual thread to reach them.
     */
    public static <T> T isolated(Supplier<T> work) {
        FutureTask<T> task = new FutureTask<>(() -> {
            LibC.INSTANCE.unshare(CLONE_NEWNET);
            Command.run("ip", "link", "set", "lo", "up");
            return work.get();
        });
        Thread.ofPlatform().name("isolated-network").start(task);
        return Unchecked.get(() -> {
            try {
                return task.get();
            } catch (ExecutionException e) {
                throw switch (e.getCause()) {
                    case Error error -> throw error;
                    case RuntimeException failure -> failure;
                    case null, default -> new IllegalStateException(e);
                };
            }
        });
    }
}
