package org.tiercel.trials.parsers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.tiercel.bus.Topic;
import org.tiercel.ingest.Recording;
import org.tiercel.trials.Recordings;

/** Sound inputs, from which the others are bred. */
final class Samples {
    private static final Path ROOT = Path.of(System.getProperty("tiercel.root"));

    private Samples() {}

    static List<String> of(Parser parser) throws IOException {
        return switch (parser) {
            case TEMPLATE ->
                List.of(
                        file("docs/examples/shop.yaml")
                                .replace(
                                        "{type: string, description: With",
                                        "{default: tiny, type: string, description: With"),
                        own("functions.yaml"),
                        own("cloudformation.yaml"));
            case SETTINGS -> List.of(file("tiercel.example.yaml"), own("settings.yaml"));
            case SPY_SETTINGS -> List.of(own("spy.yaml"));
            case CLOUDS -> List.of(own("clouds.yaml"));
            case OSLO_CONFIG -> List.of(own("nova.conf"));
            case MESSAGE -> messages();
            case STORED_EVENT ->
                Recording.read(Recordings.files()).events().stream()
                        .collect(Collectors.toMap(
                                event -> event.getClass().getName(),
                                event -> new String(Topic.EVENTS.wire().write(event), UTF_8),
                                (first, later) -> first,
                                TreeMap::new))
                        .values()
                        .stream()
                        .toList();
            case PASS ->
                List.of(
                        "format = 1\nhost = compute-1\nkafka = 192.0.2.1:9476\nprefix = tiercel\ncertificate = none\nkey = "
                                + Base64.getEncoder().encodeToString(new byte[32]));
            case TRANSPORT_URL ->
                List.of(
                        "rabbit://u:p%40@h1:5672,u:p@[2001:db8::1]:5671/v%2F?ssl=true&ssl_ca_file=/ca.pem",
                        "rabbit://");
            case DURATION -> List.of("1h30m", "2 min", "1.5s", "500ms");
            case PEER_ADDRESS -> List.of("192.0.2.1:9475", "[2001:db8::1]:9475", "[::ffff:192.0.2.1]:1");
        };
    }

    /** One of each kind, out of its envelope so that changes reach its fields. */
    private static List<String> messages() throws IOException {
        var kinds = new TreeMap<String, String>();
        for (JsonNode line : Recordings.lines()) {
            JsonNode message = Recordings.message(line);
            String kind = message.path("event_type").asText()
                    + message.path("method").asText()
                    + message.at("/args/objmethod").asText();
            kinds.computeIfAbsent(
                    kind, unused -> ((ObjectNode) line).set("body", message).toString());
        }
        return List.copyOf(kinds.values());
    }

    private static String file(String path) throws IOException {
        return Files.readString(ROOT.resolve(path));
    }

    private static String own(String name) throws IOException {
        return file("trials/src/test/resources/parsers/" + name);
    }
}
