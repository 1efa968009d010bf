package io.claimmanager.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** JSON over HTTP. Request bodies are maps and lists. Any status but 2xx is a {@link RefusedException}. */
public final class RestClient implements AutoCloseable {
    /** NiFi answered with an error. The message holds the status and NiFi's words. */
    public static final class RefusedException extends RuntimeException {
        private RefusedException(HttpResponse<byte[]> response) {
            super(response.request() + " answered " + response.statusCode() + ": "
                    + new String(response.body(), UTF_8));
        }
    }

    private static final ObjectMapper JSON = new ObjectMapper();

    private final URI base;
    private final HttpClient http = newHttpClient();

    RestClient(URI base) {
        this.base = base;
    }

    /** A client that talks to loopback directly, whatever proxy the JVM has. */
    public static HttpClient newHttpClient() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
    }

    public JsonNode get(String path) {
        return JSON.readTree(download(path));
    }

    public byte[] download(String path) {
        return send(request(path).GET());
    }

    public JsonNode post(String path, Object body) {
        return sendJson("POST", path, body);
    }

    public JsonNode put(String path, Object body) {
        return sendJson("PUT", path, body);
    }

    public void delete(String path) {
        send(request(path).DELETE());
    }

    /** Adds a component to a collection, and returns its id. */
    public String create(String collection, Map<String, ?> component) {
        return post(collection, Map.of("revision", Map.of("version", 0), "component", component))
                .path("id")
                .asString();
    }

    /** Changes some fields of the component at a path, whatever its revision. */
    public void update(String path, Map<String, ?> fields) {
        JsonNode current = get(path);
        Map<String, Object> component = new HashMap<>(fields);
        component.put("id", current.path("id"));
        put(path, Map.of("revision", current.path("revision"), "component", component));
    }

    /** Sets the run status of the component at a path, such as RUNNING or STOPPED. */
    public void runStatus(String path, String state) {
        put(path + "/run-status", Map.of("revision", get(path).path("revision"), "state", state));
    }

    /** Submits one of NiFi's asynchronous requests, and returns its {@code field} once that has finished. */
    JsonNode complete(String collection, String field, Object body) {
        String path =
                collection + "/" + post(collection, body).path(field).path("id").asString();
        JsonNode result = Wait.until(
                path + " has finished",
                () -> get(path).path(field),
                request -> request.path("finished").asBoolean());
        delete(path);
        return result;
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private JsonNode sendJson(String method, String path, Object body) {
        byte[] json = JSON.writeValueAsBytes(body);
        return JSON.readTree(send(request(path)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofByteArray(json))));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(base + path)).timeout(Wait.LIMIT);
    }

    private byte[] send(HttpRequest.Builder request) {
        HttpResponse<byte[]> response = Unchecked.get(() -> http.send(request.build(), BodyHandlers.ofByteArray()));
        if (response.statusCode() / 100 != 2) {
            throw new RefusedException(response);
        }
        return response.body();
    }
}
