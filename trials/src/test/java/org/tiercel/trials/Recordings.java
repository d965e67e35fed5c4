package org.tiercel.trials;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.tiercel.bus.Json;

/** The real bus, as the lab recorded it. */
public final class Recordings {
    public static final Path FOLDER = Path.of(System.getProperty("tiercel.root"), "lab", "recordings");

    private Recordings() {}

    public static List<Path> files() throws IOException {
        try (var files = Files.list(FOLDER)) {
            return files.filter(file -> file.toString().endsWith(".jsonl.gz"))
                    .sorted()
                    .toList();
        }
    }

    public static List<JsonNode> lines() throws IOException {
        var lines = new ArrayList<JsonNode>();
        for (Path file : files()) {
            try (var in = new GZIPInputStream(Files.newInputStream(file))) {
                for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                    lines.add(Json.MAPPER.readTree(line));
                }
            }
        }
        return lines;
    }

    public static JsonNode message(JsonNode line) throws IOException {
        return Json.MAPPER.readTree(line.get("body").get("oslo.message").asText());
    }
}
