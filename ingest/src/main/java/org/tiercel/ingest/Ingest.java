package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Command;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.Subject;
import org.tiercel.core.Worker;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.oslo.Broker;
import org.tiercel.rules.Sources;

/** Everything that turns a cloud into events, and the clock that drives the detectors. */
public final class Ingest implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration RECONNECT = Duration.ofSeconds(1);
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final int READERS = 3;

    private final List<Worker> workers = new ArrayList<>();
    private final List<Lookout> buses = new ArrayList<>();
    private final List<Roster> rosters = new ArrayList<>();
    private final Map<Lookout, Prober> probers = new LinkedHashMap<>();
    private final Lookout api;
    private final ServerWatch servers;

    /**
     * @param casts without it, no message is kept
     * @param detectedUpTo the last tick that the detectors have read; must not block
     */
    public Ingest(
            List<Broker> brokers,
            BusOptions options,
            @Nullable KeptCasts casts,
            Cloud cloud,
            Duration listEvery,
            Outlet<Event> kafka,
            long epoch,
            Supplier<Instant> detectedUpTo,
            Meters meters) {
        Outlet<Event> events = batch -> {
            kafka.publish(batch);
            batch.forEach(event -> meters.count(Counter.EVENTS));
        };
        var pressure = new BackPressure(detectedUpTo);
        Outlet<Event> paced = pressure.on(events);
        for (Broker broker : brokers) {
            var lookout = new Lookout(new Subject(Subject.Type.BUS, broker.name(), "the bus " + broker.name()), events);
            var roster = new Roster();
            buses.add(lookout);
            rosters.add(roster);
            var keeper = casts == null ? Tap.Listener.NONE : casts.keeperOf(broker, lookout);
            var tap = new Tap(broker, options, paced, lookout, roster, meters, keeper);
            start("tap " + broker.name(), RECONNECT, tap::run);
            var prober = new Prober(broker, options, events, lookout, roster, meters);
            var pings = new Subject(Subject.Type.BUS, Sources.pings(broker.name()), "the services on " + broker.name());
            probers.put(new Lookout(pings, events), prober);
            start("probing " + broker.name(), GLANCE, prober::run);
        }
        if (casts != null) {
            start("forgetting casts", Duration.ofSeconds(1), casts::expire);
        }
        api = new Lookout(new Subject(Subject.Type.CLOUD, Sources.API, "the cloud's API"), events);
        var serverLookout = new Lookout(new Subject(Subject.Type.CLOUD, Sources.SERVERS, "every server"), events);
        servers = new ServerWatch(cloud, events, serverLookout, listEvery);
        start("listing services", Duration.ofSeconds(1), new ServiceWatch(cloud, events, api, rosters)::run);
        start("listing servers", GLANCE, this::listServers);
        for (int i = 0; i < READERS; i++) {
            start("reading servers", Duration.ZERO, servers::answerOne);
        }
        var own = Stream.of(buses, probers.keySet(), List.of(api, serverLookout))
                .flatMap(Collection::stream)
                .map(Lookout::id);
        var sources =
                Stream.concat(own, Stream.of(Sources.SPIES, Sources.AUDIT)).toList();
        start("clock", TICK, () -> {
            servers.report(api.clearSince().isPresent());
            for (var probing : probers.entrySet()) {
                probing.getKey().update(probing.getValue().problem());
            }
            if (pressure.takeTick(Instant.now())) {
                events.publish(List.of(new Event.Tick(Instant.now(), sources, epoch)));
            }
        });
    }

    private void start(String name, Duration pause, Worker.Job job) {
        workers.add(Worker.start(name, pause, job));
    }

    private void listServers() throws IOException, InterruptedException {
        var lastGap = buses.stream().flatMap(bus -> bus.clearSince().stream()).max(Comparator.naturalOrder());
        if (api.clearSince().isPresent() && lastGap.isPresent()) {
            servers.listIfDue(lastGap.get());
        }
    }

    /** Starts a watch that has the buses probe the services that it finds. The caller closes it. */
    public VolumeWatch watchVolumes(Examiner examiner, Outlet<Event> events) {
        return new VolumeWatch(examiner, events, rosters);
    }

    public void obey(Command command) {
        if (command instanceof Command.Inspect inspect) {
            servers.ask(inspect.serverId());
        } else if (command instanceof Command.Ping ping) {
            rosters.forEach(roster -> roster.ask(ping.service()));
        }
    }

    /** Whether a bus or the API is in sight, and Kafka has taken word of it. */
    public boolean seesAnything() {
        return api.clearSince().isPresent()
                || buses.stream().anyMatch(bus -> bus.clearSince().isPresent());
    }

    /** Why a fault that happened now might go unseen; empty when it would be seen. */
    public List<String> obstacles() {
        return Stream.of(buses, List.of(api), probers.keySet())
                .flatMap(Collection::stream)
                .flatMap(source -> source.obstacle().stream())
                .toList();
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
    }
}
