package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.tiercel.bus.Json;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Envelope;

/** The lab's recorded traffic. */
final class Recordings {
    @FunctionalInterface
    interface Change {
        JsonNode apply(JsonNode body) throws Exception;
    }

    private Recordings() {}

    /** Every message, with what the change makes of its body. */
    static List<Broker.Delivery> deliveries(Change change) throws Exception {
        var deliveries = new ArrayList<Broker.Delivery>();
        try (var files =
                Files.newDirectoryStream(Path.of(System.getProperty("tiercel.root"), "lab/recordings"), "*.gz")) {
            for (Path file : files) {
                try (var lines = Lines.open(file, Envelope.MAX_BYTES)) {
                    for (String text = lines.next(); text != null; text = lines.next()) {
                        JsonNode line = Envelope.parse(text.getBytes(UTF_8));
                        deliveries.add(new Broker.Delivery(
                                "nova", line.get("routing_key").asText(), Json.bytes(change.apply(line.get("body")))));
                    }
                }
            }
        }
        return deliveries;
    }
}
