package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.core.Event;

class RecordingTest {
    @Test
    void aFirstLineWithNoTimeTakesItsFilesToTheMillisecond(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("bus.jsonl"), """
                {"event_type": "instance.power_off.start", "_context_request_id": "req-a", "payload": {"uuid": "a", "host": "c1"}}
                """);
        Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2026-12-25T12:00:00.123456Z")));

        assertThat(Recording.read(List.of(file)).events())
                .map(Event::at)
                .containsOnly(Instant.parse("2026-12-25T12:00:00.124Z"));
    }
}
