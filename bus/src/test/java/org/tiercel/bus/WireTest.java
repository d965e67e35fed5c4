package org.tiercel.bus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

class WireTest {
    private static final Instant AT = Instant.parse("2026-12-25T10:15:02.114Z");
    private static final ServiceId C1 = ServiceId.compute("c1");
    private static final Event.ServerRef WEB = new Event.ServerRef("s", "wéb \"1\"\n", "p");
    private static final Wire<Event> EVENTS = Topic.EVENTS.wire();
    private static final Wire<Command> COMMANDS = Topic.COMMANDS.wire();

    /** Written by a release with format 1. Never edit a line: topics and state stores hold such records. */
    private static final String STORED = """
            {"is":"cast","at":"$AT","server":$WEB,"request_id":"r","method":"m","receiver":$C1,"bus":"b","task_state":"t","attempt":2}
            {"is":"receipt","at":"$AT","server":$WEB,"request_id":"r","handler":"h","service":$C1,"worker":"w"}
            {"is":"finish","at":"$AT","server":$WEB,"request_id":null,"handler":"h","worker":"w","failed":true}
            {"is":"notice","at":"$AT","server":$WEB,"request_id":"r","type":"y","host":"c1","vm_state":"v","task_state":"t","old_task_state":"o"}
            {"is":"reading","at":"$AT","server_id":"s","snapshot":{"server":{"id":"s","name":"n","project_id":"p","status":"BUILD","vm_state":"v","task_state":"t","power":"running","host":"c1","locked":true,"created_at":"$AT"},"action":{"name":"create","request_id":"r","project_id":"p","started_at":"$AT","steps":[{"name":"h","host":"c1","finished":true}]}}}
            {"is":"busy","at":"$AT","server_id":"s","host":"c1"}
            {"is":"heartbeat","at":"$AT","service":$C1,"bus":"b","worker":"w"}
            {"is":"probe","at":"$AT","began_at":"$AT","service":$C1,"bus":"b","outcome":"no-consumer","consumers":1,"waiting":2}
            {"is":"registration","at":"$AT","service":{"host":"c1","up":true,"disabled":true,"forced_down":true}}
            {"is":"sight","at":"$AT","source":{"type":"bus","id":"b","name":"n"},"since":"$AT","problem":"x"}
            {"is":"tick","at":"$AT","sources":["b"]}
            {"is":"inspect","at":"$AT","server_id":"s"}
            {"is":"ping","at":"$AT","service":$C1}
            """.replace("$AT", "2026-12-25T10:15:02.114Z")
            .replace("$WEB", "{\"id\":\"s\",\"name\":\"wéb \\\"1\\\"\\n\",\"project_id\":\"p\"}")
            .replace("$C1", "{\"binary\":\"nova-compute\",\"place\":\"c1\"}");

    private static final List<Object> SAMPLES = List.of(
            new Event.Cast(AT, WEB, "r", "m", C1, "b", "t", 2),
            new Event.Receipt(AT, WEB, "r", "h", C1, "w"),
            new Event.Finish(AT, WEB, null, "h", "w", true),
            new Event.Notice(AT, WEB, "r", "y", "c1", "v", "t", "o"),
            new Event.Reading(
                    AT,
                    "s",
                    new Snapshot(
                            new Server("s", "n", "p", "BUILD", "v", "t", Server.Power.RUNNING, "c1", true, AT),
                            new ServerAction("create", "r", "p", AT, List.of(new ServerAction.Step("h", "c1", true))))),
            new Event.Busy(AT, "s", "c1"),
            new Event.Heartbeat(AT, C1, "b", "w"),
            new Event.Probe(AT, AT, C1, "b", Event.Probe.Outcome.NO_CONSUMER, 1, 2),
            new Event.Registration(AT, new ComputeService("c1", true, true, true)),
            new Event.Sight(AT, new Subject(Subject.Type.BUS, "b", "n"), AT, "x"),
            new Event.Tick(AT, List.of("b")),
            new Command.Inspect(AT, "s"),
            new Command.Ping(AT, C1));

    private static Stream<Class<?>> cases(Class<?> type) {
        return type.isSealed() ? Stream.of(type.getPermittedSubclasses()).flatMap(WireTest::cases) : Stream.of(type);
    }

    private static byte[] stored(int format, String value) {
        return "{\"format\": %d, \"value\": %s}".formatted(format, value).getBytes(UTF_8);
    }

    @Test
    void everyEventAndCommandComesBackAsItWent() {
        assertThat(Stream.concat(cases(Event.class), cases(Command.class)))
                .allMatch(type -> SAMPLES.stream().anyMatch(type::isInstance));
        for (Object sample : SAMPLES) {
            Object back = sample instanceof Event event
                    ? EVENTS.read(EVENTS.write(event))
                    : COMMANDS.read(COMMANDS.write((Command) sample));
            assertThat(back).isEqualTo(sample);
        }
    }

    @Test
    void formatOneStillReads() {
        var lines = STORED.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Wire<?> wire = SAMPLES.get(i) instanceof Event ? EVENTS : COMMANDS;
            assertThat(wire.read(stored(1, lines.get(i)))).isEqualTo(SAMPLES.get(i));
        }
    }

    @Test
    void skipsAnUnknownField() {
        assertThat(EVENTS.read(stored(
                        1, "{\"new\": {\"a\": [1]}, \"is\": \"tick\", \"at\": \"" + AT + "\", \"sources\": []}")))
                .isEqualTo(new Event.Tick(AT, List.of()));
    }

    @Test
    void refusesANewerFormat() {
        assertThatThrownBy(
                        () -> EVENTS.read(stored(2, STORED.lines().findFirst().orElseThrow())))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining("has format 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "{", "{\"is\": \"rumour\"}", "{\"is\": \"tick\", \"at\": \"noon\"}"})
    void refusesADamagedRecord(String value) {
        assertThatThrownBy(() -> EVENTS.read(stored(1, value)))
                .isInstanceOf(SerializationException.class)
                .hasMessage("a stored Event is damaged");
    }

    @Test
    void passesTombstonesThrough() {
        assertThat(EVENTS.serde().serializer().serialize("t", null)).isNull();
        assertThat(EVENTS.serde().deserializer().deserialize("t", null)).isNull();
    }
}
