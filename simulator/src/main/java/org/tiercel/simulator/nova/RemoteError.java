package org.tiercel.simulator.nova;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.tiercel.simulator.base.Templates;

/** One of Nova's exceptions, which a reply carries back to the caller. */
final class RemoteError extends RuntimeException {
    static final String NOT_FOUND = "InstanceNotFound";
    static final String DELETING = "UnexpectedDeletingTaskStateError";
    static final String UNEXPECTED_TASK = "UnexpectedTaskStateError";

    private static final long serialVersionUID = 1L;

    private final String type;

    RemoteError(String type, String message) {
        super(message);
        this.type = type;
    }

    /** Reads a reply's {@code failure}. */
    static RemoteError parse(String failure) {
        JsonNode fields = Templates.parse(failure.getBytes(UTF_8));
        return new RemoteError(
                fields.path("class").asText(), fields.path("message").asText());
    }

    boolean is(String... types) {
        return List.of(types).contains(type);
    }

    /** As a reply's {@code failure}. */
    String serialize() {
        ObjectNode fields = Templates.object()
                .put("class", type)
                .put("module", "nova.exception")
                .put("message", getMessage());
        fields.putArray("tb").add(traceback());
        fields.putArray("args").add(getMessage());
        fields.putObject("kwargs");
        return fields.toString();
    }

    /** For the holes of templates. */
    ObjectNode values() {
        return Templates.object()
                .put("error_class", type)
                .put("error", getMessage())
                .put("traceback", traceback());
    }

    private String traceback() {
        return "Traceback (most recent call last):\nnova.exception." + type + ": " + getMessage() + "\n";
    }
}
