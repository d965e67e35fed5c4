package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.tiercel.lab.Nova;

/** One user's calls to every service, and what that user has made and not yet deleted. For one thread. */
final class Tenant {
    enum Api {
        NOVA("compute 2.93", ""),
        CINDER("volumev3 3.70", ""),
        NEUTRON("network 2.0", "/v2.0"),
        GLANCE("image 2", "/v2");

        private final String version;
        private final String prefix;

        Api(String version, String prefix) {
            this.version = version;
            this.prefix = prefix;
        }
    }

    record Thing(Api api, String collection, String id) {
        String path() {
            return collection + "/" + id;
        }
    }

    private final Nova user;
    private final Deque<Thing> owned = new ArrayDeque<>();

    Tenant(Nova user) {
        this.user = user;
    }

    /** Fails unless the cloud accepts it. In the body, single quotes stand for double ones. */
    JsonNode call(Api api, String method, String path, @Nullable String body) {
        var reply = send(api, method, path, body);
        assertThat(reply.status())
                .as("%s %s %s: %s", method, path, body, reply.body())
                .isBetween(200, 299);
        return reply.body();
    }

    private Nova.Reply send(Api api, String method, String path, @Nullable String body) {
        return user.callService(api.version, method, api.prefix + path, body == null ? null : body.replace('\'', '"'));
    }

    JsonNode get(Api api, String path) {
        return call(api, "GET", path, null);
    }

    /** @param kind such as {@code server}; its collection is the plural */
    Thing make(Api api, String kind, String fields) {
        String collection = "/" + kind + "s";
        var made = call(api, "POST", collection, "{'%s': {%s}}".formatted(kind, fields));
        return own(new Thing(api, collection, made.path(kind).path("id").asText()));
    }

    Thing own(Thing thing) {
        owned.push(thing);
        return thing;
    }

    JsonNode act(Thing thing, String body) {
        return call(thing.api(), "POST", thing.path() + "/action", body);
    }

    JsonNode show(Thing thing) {
        return unwrap(thing, get(thing.api(), thing.path()));
    }

    private static JsonNode unwrap(Thing thing, JsonNode body) {
        return thing.api() == Api.GLANCE ? body : body.elements().next();
    }

    /** Such as {@code ACTIVE}, {@code ACTIVE/powering-off}, {@code in-use} or {@code gone}. */
    String state(Thing thing) {
        var reply = send(thing.api(), "GET", thing.path(), null);
        if (reply.status() != 200) {
            return reply.status() == 404 ? "gone" : "HTTP " + reply.status();
        }
        JsonNode fields = unwrap(thing, reply.body());
        JsonNode task = fields.path("OS-EXT-STS:task_state");
        return fields.path("status").asText() + (task.isTextual() ? "/" + task.asText() : "");
    }

    Thing awaitState(Thing thing, String state) {
        awaitValue(thing.path(), () -> state(thing), state);
        return thing;
    }

    static <T> void awaitValue(String what, Supplier<T> value, T wanted) {
        await().atMost(Tiercel.PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(value.get()).as(what).isEqualTo(wanted));
    }

    void delete(Thing thing) {
        call(thing.api(), "DELETE", thing.path(), null);
        awaitGone(thing);
    }

    void awaitGone(Thing thing) {
        awaitState(thing, "gone");
        owned.remove(thing);
    }

    /** Newest first. Whatever state a failure left them in, servers go first, since they hold volumes and ports. */
    void deleteEverything() {
        var things = new ArrayList<>(owned);
        things.sort(Comparator.comparing(thing -> !thing.collection().equals("/servers")));
        for (Thing thing : things) {
            await("the end of " + thing.path())
                    .atMost(Tiercel.PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> send(thing.api(), "DELETE", thing.path(), null).status() == 404);
            owned.remove(thing);
        }
    }
}
