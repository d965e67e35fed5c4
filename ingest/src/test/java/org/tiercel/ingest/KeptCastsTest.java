package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.tiercel.ingest.Sink.soon;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Worker;
import org.tiercel.core.repair.Casts;
import org.tiercel.rules.Reruns;

class KeptCastsTest {
    private static final String QUEUE = "compute.c1";
    private static final String START_UP =
            "'objname': 'Service', 'objmethod': 'get_by_host_and_binary', 'args': ['c1', 'nova-compute']";
    private static final String STOP = """
            {"method": "stop_instance", "_context_request_id": "req-1", "_context_auth_token": "secret-token",
             "args": {"instance": {"uuid": "a"}}}""";

    private final Bench bus = new Bench("bus");
    private final Sink sink = new Sink();
    private final Lookout lookout = sink.lookout();
    private Duration life = Duration.ofHours(1);
    private final KeptCasts casts =
            new KeptCasts(token -> token.equals("secret-token") ? life : Duration.ZERO, Duration.ofMinutes(15));
    private int starts;
    private Worker worker;
    private Casts.Kept cast;

    @BeforeEach
    void loseACast() {
        var tap = new Tap(bus, Bench.OPTIONS, sink, lookout, new Roster(), sink, casts.keeperOf(bus, lookout));
        worker = Worker.start("tap", Duration.ofMillis(10), tap::run);
        soon().until(() -> lookout.clearSince().isPresent());
        bus.send(QUEUE, STOP);
        cast = soon().until(() -> casts.latest("a"), Optional::isPresent).orElseThrow();
    }

    @AfterEach
    void stop() {
        worker.close();
        bus.close();
        sink.close();
    }

    @Test
    void publishesItOnceUnchangedAndUnseenByTheTap() throws Exception {
        bus.queue(QUEUE);
        bus.unbind(QUEUE, QUEUE);
        try (var compute = bus.open()) {
            compute.consume(QUEUE);
            assertThat(casts.objection(cast)).isEmpty();
            casts.publish(cast);
            assertThatThrownBy(() -> casts.publish(cast)).hasMessage(Casts.GONE);
            assertThat(compute.poll(Duration.ofSeconds(30)))
                    .extracting(copy -> new String(copy.body(), UTF_8))
                    .containsExactly(STOP);
        }
        bus.send(QUEUE, Bench.cast("b"));
        soon().until(() -> sink.servers().contains("b"));
        assertThat(sink.servers()).containsExactly("a", "b");
        assertThat(cast + " " + sink.events + sink.log).doesNotContain("secret-token");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void needsExactlyOneConsumer(int consumers) throws Exception {
        IntStream.range(0, consumers).forEach(i -> bus.silent(QUEUE));
        assertThat(casts.objection(cast)).contains("the queue compute.c1 has " + consumers + " consumers");
        assertThatThrownBy(() -> casts.publish(cast)).hasMessageContaining("consumers");
        assertThat(bus.count("publish")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"attach_volume", "detach_volume"})
    void keepsTheCastOfAVolumeInPlaceOfTheServersLast(String method) {
        bus.send(QUEUE, STOP.replace("stop_instance", method).replace("req-1", "req-2"));
        soon().until(() -> casts.latest("a").orElseThrow().method().equals(method));
        assertThat(casts.latest("a").orElseThrow().requestId()).isEqualTo("req-2");
    }

    @Test
    void needsATokenThatWillLast() throws Exception {
        bus.silent(QUEUE);
        life = Duration.ofMinutes(4);
        assertThat(casts.objection(cast).orElseThrow()).contains("token");
    }

    @Test
    void needsAnUnbrokenViewOfTheBus() throws Exception {
        var before = lookout.clearSince();
        bus.cut();
        soon().until(() ->
                lookout.clearSince().isPresent() && !lookout.clearSince().equals(before));
        bus.silent(QUEUE);
        assertThat(casts.objection(cast).orElseThrow()).contains("gap");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'objname': 'InstanceActionEvent', 'objmethod': 'event_start', 'args': ['a', 'compute_stop_instance'], 'kwargs': {'host': 'c1'}",
                START_UP
            })
    void aLateReceiptOrARestartRulesItOut(String call) throws Exception {
        bus.silent(QUEUE);
        calls(call);
        assertThat(casts.objection(cast)).contains(Casts.GONE);
    }

    private void calls(String call) {
        String message =
                "{'method': 'object_class_action_versions', '_msg_id': '1', '_reply_q': '%d', '_context_request_id': 'req-1', 'args': {%s}}";
        bus.send("conductor", message.formatted(starts, call).replace('\'', '"'));
    }

    private void records(String what, String method) {
        calls(
                "'objname': 'InstanceActionEvent', 'objmethod': '%s', 'args': ['a', 'compute_%s'], 'kwargs': {'host': 'c1'}"
                        .formatted(what, method));
    }

    @ParameterizedTest
    @CsvSource({
        "finish_resize, begins restarts, true",
        "prep_resize, begins restarts, true",
        "attach_volume, begins restarts restarts, true",
        "finish_resize, begins another-ends restarts, true",
        "finish_resize, begins, false",
        "finish_resize, restarts, false",
        "finish_resize, begins ends restarts, false",
        "finish_resize, begins restarts begins, false",
        "finish_resize, begins restarts-unseen begins, false",
        "prep_resize, ends, true",
        "resize_instance, begins restarts, false",
        "detach_volume, begins restarts, false"
    })
    void offersACastThatHasBegunOnlyIfItWasCutShortAndCanRunAgain(String method, String course, boolean offered) {
        bus.send(QUEUE, STOP.replace("stop_instance", method));
        for (String step : course.split(" ", -1)) {
            switch (step) {
                case "begins" -> records("event_start", method);
                case "ends" -> records("event_finish_with_failure", method);
                case "another-ends" -> records("event_finish_with_failure", "resize_instance");
                case "restarts-unseen" -> starts++;
                default -> {
                    starts++;
                    calls(START_UP);
                }
            }
        }
        bus.send(QUEUE, Bench.cast("b"));
        soon().until(() -> sink.servers().contains("b"));

        assertThat(casts.latest("a").isPresent()).isEqualTo(offered);
    }

    @ParameterizedTest
    @CsvSource({
        "PciDeviceList, true",
        "InstancePCIRequests, true",
        "PciDevice, false",
        "InstancePCIRequest, false",
        "pci_passthrough:alias, false"
    })
    void norThatOfAServerWithPciDevices(String mentioned, boolean offered) {
        bus.send(QUEUE, STOP.replace("stop_instance", "finish_resize").replace("secret-token", mentioned));
        records("event_start", "finish_resize");
        calls(START_UP);
        bus.send(QUEUE, Bench.cast("b"));
        soon().until(() -> sink.servers().contains("b"));

        assertThat(casts.latest("a").isPresent()).isEqualTo(offered);
    }

    @Test
    void aPortThatWasAttachedLaterShowsByItsType() throws Exception {
        var moves = Recordings.deliveries(body -> body).stream()
                .filter(delivery -> delivery.routingKey().startsWith("compute."))
                .map(delivery -> new String(delivery.body(), UTF_8))
                .filter(body -> body.contains("prep_resize") || body.contains("finish_resize"))
                .toList();
        assertThat(moves).isNotEmpty().noneMatch(Reruns::involvesDevices);
        assertThat(moves).allMatch(body -> Reruns.involvesDevices(body.replace("normal", "direct")));
    }

    @Test
    void theShelfIsBoundedInBytesAndAge() {
        var shelf = new CastShelf(2 * (100 + CastShelf.OVERHEAD), Duration.ofSeconds(10));
        var servers = List.of("0", "1", "2");
        for (String server : servers) {
            var kept = new Casts.Kept("req", "stop_instance", cast.receiver(), List.of(server), null);
            shelf.put(new CastShelf.Item(kept, "bus", Instant.ofEpochSecond(Long.parseLong(server)), new byte[100]));
        }
        assertThat(servers).filteredOn(server -> shelf.of(server).isPresent()).containsExactly("1", "2");
        shelf.expire(Instant.ofEpochSecond(12));
        assertThat(servers).filteredOn(server -> shelf.of(server).isPresent()).containsExactly("2");
    }
}
