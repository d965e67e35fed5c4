package org.tiercel.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Words;

/**
 * Reads single fields of a message. Events are built from these alone, so nothing else in a message, such as a token,
 * a password or user data, can get into one.
 */
final class Fields {
    private static final BitSet FIRST = characters("\\w");
    private static final BitSet LATER = characters("[\\w.@-]");
    private static final int LONGEST_NAME = 255;

    private Fields() {}

    /** The fields of one of Nova's versioned objects; a plain object as it is. */
    static JsonNode data(JsonNode node) {
        return node.has("nova_object.data") ? node.get("nova_object.data") : node;
    }

    /** An id, a host, a state or a method; null where it is absent, empty or something else. */
    static @Nullable String word(JsonNode node) {
        return word(node.textValue());
    }

    static @Nullable String word(@Nullable String text) {
        if (text == null || text.isEmpty() || text.length() > LONGEST_NAME) {
            return null;
        }
        for (int at = 0; at < text.length(); at++) {
            if (!(at == 0 ? FIRST : LATER).get(text.charAt(at))) {
                return null;
            }
        }
        return text;
    }

    /** A queue, or a backend of Cinder. Operators name those freely, as in {@code rbd:volumes@ceph}. */
    static @Nullable String place(String text) {
        return text.isEmpty() || text.length() > LONGEST_NAME || text.chars().anyMatch(Character::isISOControl)
                ? null
                : text;
    }

    private static BitSet characters(String pattern) {
        var set = new BitSet();
        IntStream.range(0, 128)
                .filter(c -> Character.toString(c).matches(pattern))
                .forEach(set::set);
        return set;
    }

    /** The items of a list; none of anything else. */
    static Iterable<JsonNode> items(JsonNode node) {
        return node.isArray() ? node : List.of();
    }

    /** The first of the fields that holds a word. */
    static @Nullable String word(JsonNode object, String... names) {
        for (String name : names) {
            String word = word(object.path(name));
            if (word != null) {
                return word;
            }
        }
        return null;
    }

    /** From an instance, or a notification's payload in either format. */
    static Optional<Event.ServerRef> server(JsonNode instance) {
        String name = instance.path("display_name").textValue();
        return Optional.ofNullable(word(instance, "uuid", "instance_id", "instance_uuid"))
                .map(id -> new Event.ServerRef(
                        id,
                        name == null ? null : Words.shorten(name, LONGEST_NAME),
                        word(instance, "project_id", "tenant_id")));
    }

    static @Nullable String requestId(JsonNode message) {
        return word(message.path("_context_request_id"));
    }
}
