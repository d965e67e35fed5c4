package org.tiercel.app.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.bus.Json;
import org.tiercel.core.ServiceId;
import org.tiercel.ingest.BusOptions;
import org.tiercel.oslo.TransportUrl;

class BrokerRightsTest {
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
    private static List<String> arguments(String command) throws IOException {
        String script = "rabbitmqctl() { printf '%s\\n' \"$@\"; }; " + command;
        try (var out = new ProcessBuilder("sh", "-c", script).start().inputReader(UTF_8)) {
            return out.lines().toList();
        }
    }

    @ParameterizedTest
    @CsvSource({"false, 5", "true, 2"})
    void matchesTiercelsQueuesAndNoOthers(boolean shared, int own) throws IOException {
        var pattern = Pattern.compile(
                arguments(rights("tiercel", "/", shared, false).policy()).get(8));

        assertThat(QUEUES.stream().filter(pattern.asPredicate())).containsExactlyElementsOf(QUEUES.subList(0, own));
    }

    private static BrokerRights rights(String user, String virtualHost, boolean shared, boolean listenOnly) {
        return new BrokerRights(
                new TransportUrl(List.of(new TransportUrl.Host("mq", 5672, user, "hunter2")), virtualHost, false, null),
                new BusOptions("nova", "my-own.topic", shared, listenOnly, Duration.ofSeconds(5), 1, "openstack"));
    }

    @ParameterizedTest
    @CsvSource({"openstack, tiercel", "nova, tiercel", "tiercel-eu, tiercel-eu"})
    void neverNarrowsTheRightsOfTheCloudsOwnUser(String inUrl, String named) throws IOException {
        assertThat(arguments(rights(inUrl, "/", false, false).permissions()))
                .startsWith("set_permissions", "-p", "/", named);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cannotTakeAServicesMessagesAndPublishesOnlyIfItPings(boolean listenOnly) throws IOException {
        var arguments = arguments(rights("tiercel", "/", false, listenOnly).permissions());

        assertThat(QUEUES.stream().filter(Pattern.compile(arguments.get(4)).asPredicate()))
                .containsExactlyElementsOf(QUEUES.subList(0, 2));
        assertThat(QUEUES.stream().filter(Pattern.compile(arguments.get(6)).asPredicate()))
                .containsExactlyElementsOf(QUEUES.subList(0, 5));
        assertThat(Stream.of("nova", "openstack", "amq.default")
                        .filter(Pattern.compile(arguments.get(5)).asPredicate()))
                .hasSize(listenOnly ? 0 : 3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mayOnlyWriteToTheQueuesThatItLooksAtAndNotToTheirFanouts(boolean listenOnly) throws IOException {
        var rights = arguments(rights("tiercel", "/", true, listenOnly).permissions()).stream()
                .skip(4)
                .map(pattern -> Pattern.compile(pattern).asPredicate())
                .toList();
        var lookedAt = List.of(
                "my-own.topic.info",
                ServiceId.conductor("bus").queue(),
                ServiceId.scheduler("bus").queue(),
                ServiceId.compute("c1.example.org").queue(),
                ServiceId.volumeScheduler("bus").queue(),
                ServiceId.volume("store@lvm").queue());

        assertThat(lookedAt).noneMatch(rights.get(0)).allMatch(rights.get(1)).noneMatch(rights.get(2));
        assertThat(List.of("compute_fanout", "conductor_fanout", "cinder-volume.store@lvm_fanout", "reply_1"))
                .noneMatch(rights.get(1));
    }

    @Test
    void survivesTheShell() throws IOException {
        String virtualHost = "it's a $(echo cell) \"1\" * \\";

        var arguments = arguments(rights("tiercel", virtualHost, false, false).policy());

        assertThat(arguments).hasSize(10).startsWith("set_policy", "-p", virtualHost);
        assertThat(Json.MAPPER
                        .readTree(arguments.get(9))
                        .path("max-length-bytes")
                        .asLong())
                .isPositive();
    }
}
