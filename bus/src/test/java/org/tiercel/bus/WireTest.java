package org.tiercel.bus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

class WireTest {
    private static final Instant AT = Instant.parse("2026-12-25T10:15:02.114Z");
    private static final ServiceId C1 = ServiceId.compute("c1");
    private static final Event.ServerRef WEB = new Event.ServerRef("s", "wéb \"1\"\n", "p");
    private static final Watched CRASHED = new Watched("x", "p", Watched.Condition.CRASHED, "d", true);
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
            {"is":"tick","at":"$AT","sources":["b"],"epoch":7}
            {"is":"inspect","at":"$AT","server_id":"s"}
            {"is":"ping","at":"$AT","service":$C1}
            {"is":"reach","at":"$AT","target":"c1","addresses":["a:1"],"peers":["c2"]}
            {"is":"spied","at":"$AT","late":false,"report":{"is":"beat","host":"c1","run":"r","uptime":5,"every":1000,"epoch":7,"addresses":["a:1"],"log":"l","logged":3,"layers":[{"layer":"x","process":"p","condition":"crashed","detail":"d","restartable":true}],"guests":1,"guest_ids":["s"]}}
            {"is":"spied","at":"$AT","late":true,"report":{"is":"batch","host":"c1","run":"r","uptime":5,"log":"l","more":true,"entries":[{"number":1,"age":2,"what":{"is":"layerchanged","now":{"layer":"x","process":"p","condition":"crashed","detail":"d","restartable":true}}},{"number":2,"age":2,"what":{"is":"workerdied","layer":"x","detail":"d"}},{"number":3,"age":2,"what":{"is":"gueststarted","server_id":"s"}},{"number":4,"age":2,"what":{"is":"guestexited","server_id":"s","how":"stopped","detail":"d"}},{"number":5,"age":2,"what":{"is":"orderrefused","why":"deposed","detail":"d","count":1}},{"number":6,"age":2,"what":{"is":"dropped","count":9}},{"number":7,"age":2,"what":{"is":"leaving"}}]}}
            {"is":"peered","at":"$AT","asked_at":"$AT","peer":"c2","target":"c1","outcome":{"result":"host-only","detail":"d"}}
            {"is":"forged","at":"$AT","claimed_host":"c1","count":2}
            {"is":"fenced","at":"$AT","host":"c1","off":true,"detail":"d"}
            {"is":"silenced","at":"$AT","version":4,"silences":[{"id":"s-1","host":"c1","layer":null,"reason":"r","created_at":"$AT","ends_at":"$AT"}]}
            """.replace("$AT", "2026-12-25T10:15:02.114Z")
            .replace("$WEB", "{\"id\":\"s\",\"name\":\"wéb \\\"1\\\"\\n\",\"project_id\":\"p\"}")
            .replace("$C1", "{\"binary\":\"nova-compute\",\"place\":\"c1\"}");

    private static final List<Object> SAMPLES = List.of(
            new Event.Cast(AT, WEB, "r", "m", C1, "b", "t", 2, null, null),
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
            new Event.Heartbeat(AT, C1, "b", "w", null),
            new Event.Probe(AT, AT, C1, "b", Event.Probe.Outcome.NO_CONSUMER, 1, 2),
            new Event.Registration(AT, new ComputeService("c1", true, true, true)),
            new Event.Sight(AT, new Subject(Subject.Type.BUS, "b", "n"), AT, "x"),
            new Event.Tick(AT, List.of("b"), 7),
            new Command.Inspect(AT, "s"),
            new Command.Ping(AT, C1),
            new Command.Reach(AT, "c1", List.of("a:1"), List.of("c2")),
            new Event.Spied(
                    AT,
                    new Report.Beat("c1", "r", 5, 1000, 7, List.of("a:1"), "l", 3, List.of(CRASHED), 1, List.of("s")),
                    false),
            new Event.Spied(
                    AT,
                    new Report.Batch(
                            "c1",
                            "r",
                            5,
                            "l",
                            List.of(
                                    new Report.Entry(1, 2, new Happening.LayerChanged(CRASHED)),
                                    new Report.Entry(2, 2, new Happening.WorkerDied("x", "d")),
                                    new Report.Entry(3, 2, new Happening.GuestStarted("s")),
                                    new Report.Entry(
                                            4, 2, new Happening.GuestExited("s", Watched.Condition.STOPPED, "d")),
                                    new Report.Entry(
                                            5,
                                            2,
                                            new Happening.OrderRefused(Happening.OrderRefused.Why.DEPOSED, "d", 1)),
                                    new Report.Entry(6, 2, new Happening.Dropped(9)),
                                    new Report.Entry(7, 2, new Happening.Leaving())),
                            true),
                    true),
            new Event.Peered(AT, AT, "c2", "c1", new Outcome(Outcome.Result.HOST_ONLY, "d")),
            new Event.Forged(AT, "c1", 2),
            new Event.Fenced(AT, "c1", true, "d"),
            new Event.Silenced(AT, 4, List.of(new Silence("s-1", "c1", null, "r", AT, AT))),
            new Command.InspectVolume(AT, new Subject(Subject.Type.VOLUME, "v", "n")),
            new Event.VolumeReading(AT, dossier(new Subject(Subject.Type.VOLUME, "v", "n"))),
            new Event.VolumeStep(
                    AT,
                    Operation.ATTACH_VOLUME,
                    new Subject(Subject.Type.VOLUME, "v", "n"),
                    "r",
                    Event.VolumeStep.Kind.CAST,
                    Evidence.Source.CAST,
                    "attach_volume",
                    C1,
                    "w",
                    Map.of("server_id", "s")),
            new Event.Examined(AT, dossier(new Subject(Subject.Type.SERVER, "s", "n"))),
            new Event.Plugged(AT, "s", List.of("p"), List.of("q")),
            new Event.Reserving(AT, "s", "v"),
            new Event.Heartbeat(AT, C1, "b", "w", 60_000L),
            new Command.Examine(AT, new Subject(Subject.Type.PORT, "p", "n")));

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

    private static Dossier dossier(Subject subject) {
        return new Dossier(
                AT, subject, null, List.of(), List.of(), List.of(), List.of(), List.of(), null, List.of(), null,
                List.of(), null, null, List.of(), List.of(), false);
    }
}
