package org.tiercel.app.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.bus.Json;
import org.tiercel.ingest.BusOptions;

class BrokerPolicyTest {
    private static final List<String> QUEUES = List.of(
            "tiercel.tap",
            "tiercel.replies",
            "my-own.topic.info",
            "my-own.topic.error",
            "my-own.topic.sample",
            "tiercel-tap",
            "my-ownXtopic.info",
            "my-own.topic.info2",
            "not-my-own.topic.info",
            "notifications.info",
            "conductor",
            "compute.tiercel.tap");

    /** The arguments that a shell makes of the command. */
    private static List<String> arguments(String virtualHost, boolean shared) throws IOException {
        var options = new BusOptions("nova", "my-own.topic", shared, false, Duration.ofSeconds(5), 1);
        String script = "rabbitmqctl() { printf '%s\\n' \"$@\"; }; " + BrokerPolicy.command(virtualHost, options);
        try (var out = new ProcessBuilder("sh", "-c", script).start().inputReader(UTF_8)) {
            return out.lines().toList();
        }
    }

    @ParameterizedTest
    @CsvSource({"false, 5", "true, 2"})
    void matchesTiercelsQueuesAndNoOthers(boolean shared, int own) throws IOException {
        var pattern = Pattern.compile(arguments("/", shared).get(8));

        assertThat(QUEUES.stream().filter(pattern.asPredicate())).containsExactlyElementsOf(QUEUES.subList(0, own));
    }

    @Test
    void survivesTheShell() throws IOException {
        String virtualHost = "it's a $(echo cell) \"1\" * \\";

        var arguments = arguments(virtualHost, false);

        assertThat(arguments).hasSize(10).startsWith("set_policy", "-p", virtualHost);
        assertThat(Json.MAPPER
                        .readTree(arguments.get(9))
                        .path("max-length-bytes")
                        .asLong())
                .isPositive();
    }
}
