package org.tiercel.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.tiercel.bus.Json;
import org.tiercel.core.Event;

/** The events of recorded messages. A message that came twice counts once: its echo is no sign that its sender lives. */
final class Timeline {
    private final Map<Object, List<Event>> byMessage = new LinkedHashMap<>();

    void add(JsonNode message, List<Event> events) {
        if (events.isEmpty()) {
            return;
        }
        // Without oslo's id, two messages that look alike may be two.
        Object key = message.has("_unique_id") ? UUID.nameUUIDFromBytes(Json.bytes(message)) : new Object();
        byMessage.merge(
                key,
                events,
                (known, again) -> again.get(0).at().isBefore(known.get(0).at()) ? again : known);
    }

    /** In order of time. */
    List<Event> events() {
        return byMessage.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Event::at))
                .toList();
    }
}
