package org.tiercel.app.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.tiercel.app.CommandRun;
import org.tiercel.bus.Json;

/** What one run of {@code tiercel replay} did. */
record Replayed(int status, String out, String err) {
    static final Path ROOT = Path.of(System.getProperty("tiercel.root"));

    static Replayed of(Object... arguments) {
        var run = CommandRun.of("replay", Stream.of(arguments));
        return new Replayed(run.status(), run.out(), run.err());
    }

    static JsonNode parse(String json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each as its subject's id, its kind and its state. */
    List<String> findings() {
        return parse(out)
                .get("items")
                .valueStream()
                .map(finding -> String.join(
                        " ",
                        finding.at("/subject/id").asText(),
                        finding.get("kind").asText(),
                        finding.get("state").asText()))
                .toList();
    }
}
