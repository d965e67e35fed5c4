package org.tiercel.lab.contract;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** The messages of the recording in which a server goes through every operation, by kind. */
final class Recorded {
    private final Map<String, List<BusMessage>> byKind = new HashMap<>();

    Recorded() throws IOException {
        Path file = Path.of(System.getProperty("tiercel.root"), "lab", "recordings", "healthy-lifecycle.jsonl.gz");
        try (InputStream lines = new GZIPInputStream(Files.newInputStream(file))) {
            for (JsonNode line : BusMessage.JSON
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(lines)
                    .readAll()) {
                if (line.path("exchange").asText().equals("nova")) {
                    var message = BusMessage.of(
                            line.path("routing_key").asText(), line.path("body").toString());
                    byKind.computeIfAbsent(message.kind(), kind -> new ArrayList<>())
                            .add(message);
                }
            }
        }
    }

    /** The one of median size. */
    BusMessage typical(String kind) {
        List<BusMessage> bySize = requireNonNull(byKind.get(kind), "nothing recorded is a " + kind).stream()
                .sorted(Comparator.comparingInt(message -> message.body().length()))
                .toList();
        return bySize.get(bySize.size() / 2);
    }
}
