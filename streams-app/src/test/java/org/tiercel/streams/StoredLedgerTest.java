package org.tiercel.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.tiercel.bus.Topic;
import org.tiercel.bus.Wire;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;
import org.tiercel.fakes.FakeDossiers;
import org.tiercel.rules.Detectors;
import org.tiercel.rules.Effect;
import org.tiercel.rules.Ledger;
import org.tiercel.rules.Limits;
import org.tiercel.rules.Sources;

/** The rules' own tests keep the ledger as objects. Here it passes through the bytes that the store holds. */
class StoredLedgerTest {
    /** The clock gives more digits than the wire keeps. */
    private static final Instant START = Instant.parse("2026-01-01T00:00:00.123456789Z");

    private static final String BUS = "bus";
    private static final List<String> SOURCES = List.of(BUS, Sources.API, Sources.SERVERS, Sources.SPIES);
    private static final List<String> HOSTS = List.of("h1", "h2", "h3");

    private final Set<String> tables = new TreeSet<>();
    private final Map<String, byte[]> store = new TreeMap<>();
    private final Detectors steady = new Detectors(new Ledger(this::store), Limits.DEFAULT);
    private final List<Finding.Reason> found = new ArrayList<>();
    private final Map<String, Watched> computes = new HashMap<>();
    private final Set<String> dead = new HashSet<>();
    private final List<String> traced = new ArrayList<>();
    private long logged;
    private long millis;

    @Test
    void detectorsThatAreRestoredBeforeEveryEventSayTheSame() {
        HOSTS.forEach(host -> computes.put(host, compute(Condition.RUNNING)));
        pass(4);
        event(new Event.Silenced(
                now(), 1, List.of(new Silence("s", "h2", null, "a disk", now(), now().plusSeconds(2)))));
        event(peered(new Command.Reach(now(), "h2", List.of(), List.of()), "h3", Outcome.Result.UNREACHABLE));
        computes.put("h1", compute(Condition.CRASHED));
        log(new Happening.GuestStarted("db"));
        log(new Happening.GuestExited("web", Condition.CRASHED, "killed"));
        log(new Happening.WorkerDied(ServiceId.COMPUTE, "a worker died"));
        log(new Happening.LayerChanged(compute(Condition.CRASHED)));
        log(new Happening.Dropped(2));
        pass(3);
        event(new Event.Reading(now(), "web", null));
        dead.add("h1");
        pass(12);
        event(new Event.Fenced(now(), "h1", true, "its power is off"));
        dead.add("h2");
        dead.add("h3");
        pass(6);

        assertThat(tables)
                .contains(
                        "pulse",
                        "reception",
                        "vigil",
                        "witnesses",
                        "fence",
                        "guests",
                        "process",
                        "doubt",
                        "exit",
                        "silences",
                        "time",
                        "probe",
                        "finding",
                        "failure",
                        "layer");
        assertThat(found)
                .contains(
                        Finding.Reason.PROCESS_EXITED,
                        Finding.Reason.HOST_UNREACHABLE,
                        Finding.Reason.HOST_FENCED,
                        Finding.Reason.MASS_FAILURE);
    }

    @Test
    void whatIsLearnedOfAStepIsStoredToo() {
        var server = Event.ServerRef.of("web");
        event(new Event.Receipt(
                now().plusSeconds(1), server, "req-1", "compute_stop_instance", ServiceId.compute("h1"), "w"));
        event(new Event.Finish(now().plusSeconds(3), server, "req-1", "compute_stop_instance", "w", false));
        for (int i = 0; i < 2; i++) {
            millis += 10_000;
            SOURCES.forEach(id -> event(new Event.Sight(now(), new Subject(Subject.Type.BUS, id, id), START, null)));
        }
        event(new Event.Tick(now(), SOURCES));

        assertThat(store).containsKeys("step/stop/powering-off", "deadline/stop/powering-off");
    }

    @Test
    void aTraceThatWaitsForTheNextRoundOutlastsARestore() {
        var server = Event.ServerRef.of("web");
        event(new Event.Receipt(now(), server, "req-1", "compute_stop_instance", ServiceId.compute("h1"), "w"));
        assertThat(store).containsKey("untold/web");

        event(new Event.Tick(now(), SOURCES));
        assertThat(traced).containsExactly("web/stop/req-1");
        assertThat(store).doesNotContainKey("untold/web");
    }

    @Test
    void whatTheAuditRemembersIsStoredToo() {
        HOSTS.forEach(host -> computes.put(host, compute(Condition.RUNNING)));
        pass(2);
        log(new Happening.GuestStarted("web"));
        event(new Event.Plugged(now(), "web", List.of("made"), List.of("brought")));
        event(new Event.Notice(
                now(), Event.ServerRef.of("web"), "req-1", "instance.delete.end", "h1", "deleted", null, null));
        for (int i = 0; i < 2; i++) {
            event(new Event.Examined(now(), FakeDossiers.empty(now(), new Subject(Subject.Type.GUEST, "web", "web"))));
            pass(11);
        }

        assertThat(tables).contains("past", "inquiry", "keen");
        assertThat(found).contains(Finding.Reason.GUEST_ORPHANED);
    }

    private void store(String key, Object value) {
        if (value == null) {
            store.remove(key);
            return;
        }
        byte[] bytes = new Wire<>(Object.class).write(value);
        assertThat(new Wire<>(value.getClass()).read(bytes)).as(key).isEqualTo(value);
        tables.add(key.substring(0, key.indexOf('/')));
        store.put(key, bytes);
    }

    private void event(Event sent) {
        Event event = Topic.EVENTS.wire().read(Topic.EVENTS.wire().write(sent));
        var restored = new Ledger((key, value) -> {});
        store.forEach((key, bytes) -> restored.restore(key, type -> new Wire<>(type).read(bytes)));
        List<Effect> effects = steady.step(event);
        assertThat(new Detectors(restored, Limits.DEFAULT).step(event)).isEqualTo(effects);

        for (Effect effect : effects) {
            if (effect instanceof Effect.Report report) {
                found.add(report.change().finding().reason());
            } else if (effect instanceof Effect.ShowTrace show) {
                traced.add(show.key());
            } else if (effect instanceof Effect.Ask ask && ask.command() instanceof Command.Reach reach) {
                var result = dead.contains(reach.target()) ? Outcome.Result.UNREACHABLE : Outcome.Result.DONE;
                reach.peers().stream()
                        .filter(peer -> !dead.contains(peer))
                        .forEach(peer -> event(peered(reach, peer, result)));
            }
        }
    }

    private void pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            millis += 1000;
            for (String host : HOSTS) {
                if (!dead.contains(host)) {
                    event(new Event.Spied(now(), beat(host), false));
                }
                boolean listens =
                        !dead.contains(host) && computes.get(host).condition().lives();
                var outcome = listens ? Event.Probe.Outcome.ANSWERED : Event.Probe.Outcome.NO_CONSUMER;
                event(new Event.Probe(now(), now(), ServiceId.compute(host), BUS, outcome, listens ? 1 : 0, 0));
            }
            SOURCES.forEach(id -> event(new Event.Sight(now(), new Subject(Subject.Type.BUS, id, id), START, null)));
            event(new Event.Tick(now(), SOURCES));
        }
    }

    private Report.Beat beat(String host) {
        long last = host.equals("h1") ? logged : 0;
        return new Report.Beat(
                host,
                "run",
                millis,
                1000,
                1,
                List.of(host + ":9475"),
                "log",
                last,
                List.of(computes.get(host)),
                0,
                null);
    }

    private void log(Happening what) {
        var entries = List.of(new Report.Entry(++logged, 0, what));
        event(new Event.Spied(now(), new Report.Batch("h1", "run", millis, "log", entries, false), false));
    }

    private Event peered(Command.Reach reach, String peer, Outcome.Result result) {
        return new Event.Peered(now(), reach.at(), peer, reach.target(), new Outcome(result, "as a peer found"));
    }

    private static Watched compute(Condition condition) {
        return new Watched(ServiceId.COMPUTE, "process", condition, "as a spy saw", true);
    }

    private Instant now() {
        return START.plusMillis(millis);
    }
}
