package org.tiercel.app.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;

class LoggingTest {
    @TempDir
    Path folder;

    static final class Talker {
        public static void main(String[] arguments) {
            var own = System.getLogger("org.tiercel.rules");
            own.log(System.Logger.Level.DEBUG, "detail");
            own.log(System.Logger.Level.INFO, "café\r\nforged ${env:HOME}");
            LoggerFactory.getLogger("org.tiercel.web").warn("failed", new IOException("two\nlines"));
            var library = LoggerFactory.getLogger("org.apache.kafka.clients.Metadata");
            library.info("chatter");
            library.warn("grumble");
            library.error("broken");
            System.err.println("done");
        }
    }

    static Stream<Arguments> levels() {
        String debug = "DEBUG detail";
        String info = "INFO  café\\r\\nforged ${env:HOME}";
        String warning = "WARN  failed: two\\nlines";
        String error = "ERROR broken";
        return Stream.of(
                Arguments.of(Map.of("LC_ALL", "C", "TZ", "Asia/Tokyo"), List.of(info, warning, error)),
                Arguments.of(Map.of("TIERCEL_LOG", "loud"), List.of(info, warning, error)),
                Arguments.of(Map.of("TIERCEL_LOG", "warn"), List.of(warning, error)),
                Arguments.of(Map.of("TIERCEL_LOG", "DEBUG"), List.of(debug, info, warning, "WARN  grumble", error)));
    }

    @ParameterizedTest
    @MethodSource("levels")
    void eachEventIsOneLineOfStandardError(Map<String, String> variables, List<String> expected) throws IOException {
        var before = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        try (var child = new ChildJvm(folder.resolve("stderr"), variables, Talker.class)) {
            var lines = child.awaitLine("done").stream()
                    .takeWhile(line -> !line.equals("done"))
                    .map(line -> line.split(" ", 2))
                    .toList();

            assertThat(lines).extracting(line -> line[1]).isEqualTo(expected);
            assertThat(Instant.parse(lines.get(0)[0])).isBetween(before, Instant.now());
        }
    }
}
