package org.tiercel.lab;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A user of the cloud. It shares no code with Tiercel's client, so that it can judge what Tiercel did. The named
 * requests throw unless Nova accepts them; {@link #act} and {@link #call} return whatever it says.
 */
public final class Nova {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private static final Duration DEADLINE = Duration.ofSeconds(60);
    private static final String COMPUTE = "compute 2.93";
    private static final String PLACEMENT = "placement 1.39";

    /** The last microversion in which Nova lists images and networks itself. */
    private static final String COMPUTE_WITH_PROXIES = "compute 2.35";

    /** @param body a missing node where there is none, or it is not JSON */
    public record Reply(int status, JsonNode body, HttpHeaders headers) {}

    /** Keystone's last an hour, and Tiercel redelivers no cast whose token is near its end. */
    private static final Duration RENEW_AFTER = Duration.ofMinutes(30);

    private record Token(String id, Map<String, String> endpoints, Instant at) {}

    private final Map<String, String> login;
    private @Nullable Token token;
    private @Nullable Map<String, Object> hardware;

    /** Takes OS_AUTH_URL, OS_USERNAME, OS_PASSWORD and OS_PROJECT_NAME, and logs in on first use. */
    public Nova(Map<String, String> login) {
        this.login = Map.copyOf(login);
    }

    /**
     * Returns the new server's id at once.
     *
     * @param host null to let the scheduler choose; only an administrator may name one
     */
    public String boot(String name, @Nullable String host) {
        var server = new HashMap<>(hardware());
        server.put("name", name);
        if (host != null) {
            server.put("host", host);
        }
        return accepted(call("POST", "/servers", json(Map.of("server", server))))
                .at("/server/id")
                .asText();
    }

    public void stop(String id) {
        request(id, "{\"os-stop\": null}");
    }

    public void start(String id) {
        request(id, "{\"os-start\": null}");
    }

    public void softReboot(String id) {
        request(id, "{\"reboot\": {\"type\": \"SOFT\"}}");
    }

    public void hardReboot(String id) {
        request(id, "{\"reboot\": {\"type\": \"HARD\"}}");
    }

    public void lock(String id) {
        request(id, "{\"lock\": null}");
    }

    /** @param state {@code active} or {@code error} */
    public void resetState(String id, String state) {
        request(id, json(Map.of("os-resetState", Map.of("state", state))));
    }

    public void delete(String id) {
        accepted(call("DELETE", "/servers/" + id, null));
    }

    /** Such as {@code ACTIVE} or {@code ACTIVE/powering-off}; empty once the server is gone. */
    public Optional<String> state(String id) {
        Reply reply = call("GET", "/servers/" + id, null);
        if (reply.status() == 404) {
            return Optional.empty();
        }
        JsonNode server = accepted(reply).path("server");
        JsonNode task = server.path("OS-EXT-STS:task_state");
        return Optional.of(server.path("status").asText() + (task.isTextual() ? "/" + task.asText() : ""));
    }

    /** The names in {@code os-instance-actions}, oldest first. */
    public List<String> actions(String id) {
        var names = new ArrayList<>(accepted(call("GET", "/servers/" + id + "/os-instance-actions", null))
                .findValuesAsText("action"));
        Collections.reverse(names);
        return names;
    }

    public boolean hasAllocation(String id) {
        return !accepted(placement("GET", "/allocations/" + id))
                .path("allocations")
                .isEmpty();
    }

    public URI endpoint() {
        return URI.create(token().endpoints().get("compute"));
    }

    public boolean computeIsUp(String host) {
        return compute(host).path("state").asText().equals("up");
    }

    /** Its row in {@code os-services}. */
    public JsonNode compute(String host) {
        return accepted(call("GET", "/os-services?binary=nova-compute&host=" + host, null))
                .at("/services/0");
    }

    /** Enables the compute, and no longer forces it down. */
    public void readmit(String host) {
        String path = "/os-services/" + compute(host).path("id").asText();
        accepted(call("PUT", path, json(Map.of("status", "enabled", "forced_down", false))));
    }

    public void setMetadata(String id, String key, String value) {
        accepted(call("POST", "/servers/" + id + "/metadata", json(Map.of("metadata", Map.of(key, value)))));
    }

    /** The server's rows in {@code os-migrations}, newest first. */
    public JsonNode evacuations(String id) {
        return accepted(call("GET", "/os-migrations?migration_type=evacuation&instance_uuid=" + id, null))
                .path("migrations");
    }

    /** Posts to the server's {@code /action}, and returns the status code. */
    public int act(String id, String body) {
        return call("POST", "/servers/" + id + "/action", body).status();
    }

    /** @param path below the compute endpoint, such as {@code /servers/detail} */
    public Reply call(String method, String path, @Nullable String body) {
        return send(COMPUTE, method, path, body);
    }

    public Reply placement(String method, String path) {
        return send(PLACEMENT, method, path, null);
    }

    /** @param version a service's type in the catalog and a version, such as {@code network 2.0} */
    public Reply callService(String version, String method, String path, @Nullable String body) {
        return send(version, method, path, body);
    }

    public URI endpointOf(String serviceType) {
        return URI.create(token().endpoints().get(serviceType));
    }

    private void request(String id, String body) {
        accepted(call("POST", "/servers/" + id + "/action", body));
    }

    private synchronized Map<String, Object> hardware() {
        if (hardware == null) {
            JsonNode images = accepted(send(COMPUTE_WITH_PROXIES, "GET", "/images?name=tiny", null));
            JsonNode networks = accepted(send(COMPUTE_WITH_PROXIES, "GET", "/os-networks", null));
            hardware = Map.of(
                    "flavorRef", "1",
                    "imageRef", images.at("/images/0/id"),
                    "networks", List.of(Map.of("uuid", networks.at("/networks/0/id"))));
        }
        return hardware;
    }

    private synchronized Token token() {
        if (token == null || token.at().plus(RENEW_AFTER).isBefore(Instant.now())) {
            var domain = Map.of("name", "Default");
            var user = Map.of("name", login.get("OS_USERNAME"), "password", login.get("OS_PASSWORD"), "domain", domain);
            var auth = Map.of(
                    "identity", Map.of("methods", List.of("password"), "password", Map.of("user", user)),
                    "scope", Map.of("project", Map.of("name", login.get("OS_PROJECT_NAME"), "domain", domain)));
            Reply reply = exchange(
                    HttpRequest.newBuilder(URI.create(login.get("OS_AUTH_URL") + "/auth/tokens")),
                    "POST",
                    json(Map.of("auth", auth)));
            var endpoints = new HashMap<String, String>();
            for (JsonNode service : accepted(reply).at("/token/catalog")) {
                endpoints.put(
                        service.path("type").asText(),
                        service.at("/endpoints/0/url").asText());
            }
            token = new Token(reply.headers().firstValue("X-Subject-Token").orElseThrow(), endpoints, Instant.now());
        }
        return token;
    }

    private Reply send(String version, String method, String path, @Nullable String body) {
        Reply reply = send(token(), version, method, path, body);
        if (reply.status() != 401) {
            return reply;
        }
        synchronized (this) {
            token = null;
        }
        return send(token(), version, method, path, body);
    }

    private static Reply send(Token token, String version, String method, String path, @Nullable String body) {
        String endpoint = token.endpoints().get(version.substring(0, version.indexOf(' ')));
        return exchange(
                HttpRequest.newBuilder(URI.create(endpoint + path))
                        .header("X-Auth-Token", token.id())
                        .header("OpenStack-API-Version", version),
                method,
                body);
    }

    private static Reply exchange(HttpRequest.Builder builder, String method, @Nullable String body) {
        HttpRequest request = builder.header("Content-Type", "application/json")
                .header("Accept", "application/json")
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            HttpResponse<String> response = HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                    .get(DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
            String text = response.body();
            return new Reply(
                    response.statusCode(), JSON.readTree(text.startsWith("{") ? text : ""), response.headers());
        } catch (IOException | ExecutionException | TimeoutException e) {
            throw new IllegalStateException(method + " " + request.uri() + " failed: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted during " + method + " " + request.uri(), e);
        }
    }

    private static JsonNode accepted(Reply reply) {
        if (reply.status() / 100 != 2) {
            throw new IllegalStateException("the cloud answered " + reply.status() + " " + reply.body());
        }
        return reply.body();
    }

    private static String json(Map<String, ?> value) {
        return JSON.valueToTree(value).toString();
    }
}
