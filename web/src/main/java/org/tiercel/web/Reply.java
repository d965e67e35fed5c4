package org.tiercel.web;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import org.tiercel.bus.Json;

/**
 * A whole answer.
 *
 * @param policy what a browser may do with it
 */
record Reply(int status, String contentType, Buffer body, String policy) {
    Reply(int status, String contentType, Buffer body) {
        this(status, contentType, body, "default-src 'none'; frame-ancestors 'none'");
    }

    static Reply json(Object value) {
        return json(200, value);
    }

    static Reply json(int status, Object value) {
        return new Reply(
                status, "application/json", Buffer.buffer(Json.bytes(value)).appendString("\n"));
    }

    static Reply error(int status, String message) {
        return json(status, Map.of("error", message));
    }

    static Reply text(String contentType, String text) {
        return new Reply(200, contentType, Buffer.buffer(text));
    }

    void sendTo(HttpServerResponse response) {
        if (response.ended() || response.closed()) {
            return;
        }
        response.setStatusCode(status)
                .putHeader("Content-Type", contentType)
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Cross-Origin-Resource-Policy", "same-origin")
                .putHeader("Content-Security-Policy", policy)
                .end(body);
    }
}
