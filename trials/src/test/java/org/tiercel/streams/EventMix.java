package org.tiercel.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tiercel.bus.Topic;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.ingest.Recording;
import org.tiercel.rules.Detectors;
import org.tiercel.rules.Effect;
import org.tiercel.rules.Ledger;
import org.tiercel.rules.Limits;
import org.tiercel.rules.Sources;
import org.tiercel.trials.Recordings;

/**
 * A healthy cloud's events: a spy with 50 guests on each host, the computes' reports, Nova's list of them, 30 pings a
 * second, the peers' probes, and the lab's recorded life of a server, begun anew each second.
 */
final class EventMix {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final String BUS = "recording";
    private static final List<String> SOURCES =
            List.of(BUS, Sources.pings(BUS), Sources.API, Sources.SERVERS, Sources.SPIES, Sources.AUDIT);
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(?=-\\p{XDigit}{4}-)");
    private static final Pattern HOST = Pattern.compile("compute-([123])\\b");

    private EventMix() {}

    /** It begins and ends with a tick. */
    static List<Event> of(int hosts, int seconds) {
        var events = new ArrayList<Event>();
        for (int half = 0; half <= 2 * seconds; half++) {
            Instant at = START.plusMillis(500L * half);
            events.add(new Event.Tick(at, SOURCES));
            SOURCES.forEach(source -> events.add(new Event.Sight(
                    at,
                    new Subject(source.contains(BUS) ? Subject.Type.BUS : Subject.Type.CLOUD, source, source),
                    START,
                    null)));
        }
        var life = Recording.read(List.of(Recordings.FOLDER.resolve("healthy-lifecycle.jsonl.gz")))
                .events();
        var workers = IntStream.rangeClosed(1, 3)
                .mapToObj(host -> workerOf(host, life))
                .toList();
        for (int second = 0; second < seconds; second++) {
            for (int host = 0; host < hosts; host++) {
                long millis = 1000L * second + 1000L * host / hosts;
                Instant at = START.plusMillis(millis);
                String name = "compute-" + host;
                events.add(beat(host, millis, second == 0 || (second + host) % 60 == 0));
                if ((second + host) % 10 == 0) {
                    events.add(new Event.Heartbeat(at, ServiceId.compute(name), BUS, workers.get(host % 3), 60_000L));
                }
                if (second % 60 == 0) {
                    events.add(new Event.Registration(at, new ComputeService(name, true, false, false)));
                }
            }
            for (int ping = 0; ping < 30; ping++) {
                Instant at = START.plusMillis(1000L * second + 33L * ping);
                events.add(new Event.Probe(
                        at.plusMillis(5),
                        at,
                        ServiceId.compute("compute-" + (30 * second + ping) % hosts),
                        BUS,
                        Event.Probe.Outcome.ANSWERED,
                        1,
                        0));
            }
            for (Event event : life) {
                events.add(copy(
                        event,
                        second,
                        hosts,
                        Duration.between(life.get(0).at(), event.at()).plusSeconds(second)));
            }
        }
        Instant end = START.plusSeconds(seconds);
        events.removeIf(event -> event instanceof Event.Tick
                ? event.at().isAfter(end)
                : !event.at().isBefore(end));
        events.sort(Comparator.comparing(Event::at));
        return answered(events);
    }

    private static String workerOf(int host, List<Event> life) {
        return life.stream()
                .flatMap(event -> event instanceof Event.Heartbeat beat ? Stream.of(beat) : Stream.empty())
                .filter(beat -> beat.service().equals(ServiceId.compute("compute-" + host)))
                .findFirst()
                .orElseThrow()
                .worker();
    }

    /** Adds the peers' answers to what the detectors will ask. */
    private static List<Event> answered(List<Event> events) {
        var detectors = new Detectors(new Ledger((key, value) -> {}), Limits.DEFAULT);
        var all = new ArrayList<Event>();
        var waiting = new ArrayDeque<>(events);
        while (!waiting.isEmpty()) {
            Event event = waiting.remove();
            all.add(event);
            for (Effect effect : detectors.step(event)) {
                if (effect instanceof Effect.Ask ask
                        && ask.command() instanceof Command.Reach reach
                        && !waiting.isEmpty()) {
                    var outcome = new Outcome(Outcome.Result.DONE, "its spy answered");
                    reach.peers()
                            .forEach(peer -> waiting.addFirst(
                                    new Event.Peered(reach.at(), reach.at(), peer, reach.target(), outcome)));
                } else if (effect instanceof Effect.Report report) {
                    throw new IllegalStateException(
                            "a finding in a healthy cloud: " + report.change().finding());
                }
            }
        }
        return all;
    }

    private static Event beat(int number, long millis, boolean listing) {
        String run = new UUID(number, number).toString();
        var layers = Stream.of("nova-compute", "libvirtd", "neutron-openvswitch-agent")
                .map(layer -> new Watched(
                        layer, run + ":4711:1234567", Watched.Condition.RUNNING, "process 4711 runs", false))
                .toList();
        var address = List.of("10.0.%d.%d:9475".formatted(number / 250, 1 + number % 250));
        var guests = listing
                ? IntStream.range(0, 50)
                        .mapToObj(guest -> new UUID(number, guest).toString())
                        .toList()
                : null;
        return new Event.Spied(
                START.plusMillis(millis),
                new Report.Beat("compute-" + number, run, millis, 1000, 1, address, run, 3, layers, 50, guests),
                false);
    }

    /** For other servers, on three other hosts. */
    private static Event copy(Event event, int number, int hosts, Duration after) {
        String text = new String(Topic.EVENTS.wire().write(event), UTF_8)
                .replaceFirst("\"at\":\"[^\"]+", "\"at\":\"" + START.plus(after));
        text = ID.matcher(text).replaceAll(HexFormat.of().toHexDigits(number));
        text = HOST.matcher(text)
                .replaceAll(host -> "compute-" + (3 * (number % (hosts / 3)) + Integer.parseInt(host.group(1)) - 1));
        return Topic.EVENTS.wire().read(text.getBytes(UTF_8));
    }
}
