package io.claimmanager.trial;

import io.claimmanager.harness.RestClient;
import io.claimmanager.harness.Unchecked;
import io.claimmanager.harness.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Clients that post payloads without pause, and remember which were answered 200. */
final class HttpLoad implements AutoCloseable {
    private static final int CLIENTS = 4;
    private static final Duration BACK_OFF = Duration.ofMillis(50);

    private final URI target;
    private final Supplier<Payload> payloads;
    private final HttpClient http = RestClient.newHttpClient();
    private final Set<Payload> acknowledged = ConcurrentHashMap.newKeySet();
    private final List<Thread> clients;
    private volatile boolean closed;

    HttpLoad(URI target, Supplier<Payload> payloads) {
        this.target = target;
        this.payloads = payloads;
        this.clients = Stream.generate(() -> Thread.ofPlatform().daemon().start(this::postUntilClosed))
                .limit(CLIENTS)
                .toList();
    }

    /** Complete once this is closed. */
    Set<Payload> acknowledged() {
        return acknowledged;
    }

    @Override
    public void close() {
        closed = true;
        clients.forEach(client -> Unchecked.run(client::join));
        http.shutdownNow();
    }

    private void postUntilClosed() {
        while (!closed) {
            Payload payload = payloads.get();
            if (Unchecked.get(() -> post(payload))) {
                acknowledged.add(payload);
            } else {
                Wait.sleep(BACK_OFF);
            }
        }
    }

    private boolean post(Payload payload) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(target)
                .timeout(Wait.LIMIT)
                .header("filename", payload.name())
                .POST(BodyPublishers.ofByteArray(payload.bytes()))
                .build();
        try {
            return http.send(request, BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException notListening) {
            return false;
        }
    }
}
