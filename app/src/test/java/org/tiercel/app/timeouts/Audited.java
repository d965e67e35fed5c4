package org.tiercel.app.timeouts;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.tiercel.app.CommandRun;
import org.tiercel.bus.Json;

/** What one run of {@code tiercel timeouts} did. */
record Audited(int status, String out, String err) {

    static Audited of(Object... arguments) {
        var run = CommandRun.of("timeouts", Stream.of(arguments));
        return new Audited(run.status(), run.out(), run.err());
    }

    static Path write(Path folder, String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    JsonNode json() throws IOException {
        return Json.MAPPER.readTree(out);
    }

    /** Each as its rule and its severity. */
    List<String> findings() throws IOException {
        return json().get("items")
                .valueStream()
                .map(finding -> finding.at("/details/rule").asText() + " "
                        + finding.get("severity").asText())
                .toList();
    }

    void paste() throws IOException {
        for (JsonNode block : json().get("settings")) {
            Files.writeString(
                    Path.of(block.get("file").asText()),
                    "\n" + block.get("text").asText(),
                    StandardOpenOption.APPEND);
        }
    }
}
