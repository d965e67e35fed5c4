package org.tiercel.app.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedKafkaTest {
    @TempDir
    Path folder;

    static final class Doomed {
        public static void main(String[] arguments) throws Exception {
            var folder = Path.of(arguments[0]);
            var kafka = EmbeddedKafka.start(folder.resolve("kafka"));
            Counting.createTopics(kafka.bootstrapServers());
            var counts = new Counting(kafka.bootstrapServers(), folder.resolve("state")).addOneAndAwait(1);
            Counting.abandonATransaction(kafka.bootstrapServers());
            System.err.println("counted " + counts);
            // Ends with the test's process, should the kill never come.
            System.in.read();
            Runtime.getRuntime().halt(1);
        }
    }

    @Test
    void countsGoOnExactlyOnceAfterAKillAndAfterAClose() throws Exception {
        // What a crash in the middle of the very first start leaves behind.
        Files.writeString(
                Files.createDirectories(folder.resolve("kafka/formatting")).resolve("meta.properties"), "vers");

        try (var child = new ChildJvm(folder.resolve("stderr"), Map.of(), Doomed.class, folder.toString())) {
            assertThat(child.awaitLine("counted [1]"))
                    .as("a start logs nothing")
                    .hasSize(1);
        }

        assertThat(startAndCountTo(2)).containsExactly(1L, 2L);
        String port = Files.readString(folder.resolve("kafka/port"));
        assertThat(startAndCountTo(3)).containsExactly(1L, 2L, 3L);
        assertThat(folder.resolve("kafka/port")).hasContent(port);
    }

    @Test
    void damagedDataIsOneClearError() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("nodes/controller")).resolve("meta.properties"), "version=9");

        assertThatThrownBy(() -> EmbeddedKafka.start(folder))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("Cannot start the embedded Kafka in " + folder);
    }

    private List<Long> startAndCountTo(int count) throws Exception {
        try (var kafka = EmbeddedKafka.start(folder.resolve("kafka"));
                var counting = new Counting(kafka.bootstrapServers(), folder.resolve("state"))) {
            assertThat(kafka.bootstrapServers())
                    .isEqualTo("127.0.0.1:"
                            + Files.readString(folder.resolve("kafka/port")).strip());
            return counting.addOneAndAwait(count);
        }
    }
}
