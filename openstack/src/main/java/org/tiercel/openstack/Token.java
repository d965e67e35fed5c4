package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;

/**
 * A token and what Keystone told with it.
 *
 * @param renewAt by our clock, as is {@code expiresAt}
 */
record Token(String secret, JsonNode body, Instant renewAt, Instant expiresAt) {
    String projectId() {
        return body.at("/project/id").asText();
    }

    boolean isAdmin() {
        return body.path("roles")
                .valueStream()
                .anyMatch(role -> role.path("name").asText().equalsIgnoreCase("admin"));
    }

    /** Of an application credential. With none, every call is let through to the service's policy. */
    List<String> allowedMethods() {
        return body.at("/application_credential/access_rules").findValuesAsText("method");
    }

    boolean onlyReads() {
        return !allowedMethods().isEmpty() && List.of("GET", "HEAD").containsAll(allowedMethods());
    }

    @Override
    public String toString() {
        return "a token good until " + expiresAt;
    }
}
