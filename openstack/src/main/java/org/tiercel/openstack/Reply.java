package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.tiercel.core.Words;

/**
 * An answer, whatever its status.
 *
 * @param json missing where the body is not JSON
 * @param text the start of the body
 * @param arrivedAt when its headers came, by our clock
 */
record Reply(Call call, int status, HttpHeaders headers, JsonNode json, String text, Instant arrivedAt) {
    private static final Pattern NEUTRON = Pattern.compile("(?i)neutron|:9696");
    private static final Pattern KEYSTONE = Pattern.compile("(?i)keystone service|keystone unavailable");

    boolean ok() {
        return status / 100 == 2;
    }

    /** The service's clock when it answered. */
    Optional<Instant> date() {
        return headers.firstValue("Date").flatMap(Reply::httpDate);
    }

    Optional<Duration> retryAfter() {
        return headers.firstValue("Retry-After").map(String::strip).flatMap(value -> {
            if (value.matches("\\d+")) {
                return Optional.of(Duration.ofSeconds(value.length() > 9 ? Integer.MAX_VALUE : Long.parseLong(value)));
            }
            return httpDate(value).map(then -> Duration.between(date().orElse(arrivedAt), then));
        });
    }

    Optional<String> requestId() {
        return headers.firstValue("X-OpenStack-Request-Id")
                .or(() -> headers.firstValue("X-Compute-Request-Id"))
                .filter(id -> id.matches("[\\w-]{1,80}"));
    }

    /** Whether the service itself says that the thing is not there. A proxy, or a wrong path, answers otherwise. */
    boolean saysNotFound() {
        return status == 404
                && (call.service() == Service.COMPUTE
                        ? json.path("itemNotFound").isObject()
                        : json.path("errors").isArray());
    }

    /** Whether the service says that it failed for want of Keystone. */
    boolean blamesKeystone() {
        return status >= 500 && KEYSTONE.matcher(text).find();
    }

    /** The service behind this one that the body shows to have failed. */
    Optional<String> culprit() {
        if (status < 500) {
            return Optional.empty();
        }
        if (NEUTRON.matcher(text).find()) {
            return Optional.of("Neutron");
        }
        if (text.contains("keystoneauth1.exceptions")) {
            // Nova names only the class of the failure. To show a server it calls one service: Neutron, for its groups.
            boolean showsServer =
                    call.method().equals("GET") && call.url().getPath().matches(".*/servers/[^/]+");
            return Optional.of(showsServer ? "Neutron" : "another service");
        }
        if (text.contains("DBConnectionError") || text.contains("sqlalchemy.exc.OperationalError")) {
            return Optional.of("its database");
        }
        return text.contains("oslo_messaging.exceptions") ? Optional.of("the message bus") : Optional.empty();
    }

    /** The service's own words on one line, without the secrets, in case it repeats what it was sent. */
    String explanation(String secret) {
        JsonNode message = json.findPath("message").isTextual() ? json.findPath("message") : json.findPath("detail");
        String words = message.isTextual() ? message.asText() : text;
        for (String hidden : List.of(secret, call.headers().getOrDefault("X-Auth-Token", secret))) {
            words = words.replace(hidden, "***");
        }
        words = words.replaceAll("<class '([\\w.]+)'>", "$1")
                .replaceAll("<[^<>]*>", " ")
                .replaceFirst("Please report this at \\S+ and attach the Nova API log if possible\\.", "")
                .replaceAll("\\s+", " ")
                .strip();
        return Words.printable(Words.shorten(words, 240));
    }

    private static Optional<Instant> httpDate(String text) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return call.target() + " answered " + status + " to " + call;
    }
}
