package org.tiercel.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.ingest.Recording;
import org.tiercel.rules.Sources;
import org.tiercel.trials.Recordings;

/** A healthy cloud's events: a spy on each host, 30 pings a second, and the lab's recorded life of a server, begun anew each second. */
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
        for (int second = 0; second < seconds; second++) {
            for (int host = 0; host < hosts; host++) {
                events.add(beat(host, 1000L * second + 1000L * host / hosts));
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
        return events;
    }

    private static Event beat(int number, long millis) {
        String run = new UUID(number, number).toString();
        var layers = Stream.of("nova-compute", "libvirtd", "neutron-openvswitch-agent")
                .map(layer -> new Watched(
                        layer, run + ":4711:1234567", Watched.Condition.RUNNING, "process 4711 runs", false))
                .toList();
        var address = List.of("10.0.%d.%d:9475".formatted(number / 250, 1 + number % 250));
        return new Event.Spied(
                START.plusMillis(millis),
                new Report.Beat("compute-" + number, run, millis, 1000, 1, address, run, 3, layers, 50, null),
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
