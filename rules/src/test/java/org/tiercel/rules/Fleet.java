package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;

/**
 * Hosts with spies, a network, and the parts of Tiercel around the detectors, in simulated time. It knows the truth,
 * which the detectors do not, and fails as soon as they claim what is not so.
 */
final class Fleet {
    private static final String BUS = "bus";
    private static final int STEP = 50;
    private static final List<String> SOURCES = List.of(BUS, Sources.API, Sources.SERVERS, Sources.SPIES);

    private record Due(long at, long order, Runnable action) {}

    final List<Machine> hosts = new ArrayList<>();
    final List<FindingChange> changes = new ArrayList<>();
    final Map<String, Finding> open = new LinkedHashMap<>();
    final Map<String, Layer> layers = new TreeMap<>();
    final List<String> fenced = new ArrayList<>();
    final Random dice;

    /** True milliseconds. */
    long now;

    /** The share of beats, acknowledgements and probes that are lost. */
    double loss;

    int jitter;
    boolean paused;
    boolean kafkaUp = true;
    boolean brokerStalls;
    boolean fences;
    boolean braked;

    /** The detectors are reading a backlog, so what they ask comes too late to be done. */
    boolean behind;

    int pulsesStored;
    final List<Command> asked = new ArrayList<>();
    final List<Layer> shown = new ArrayList<>();

    private final Map<String, Object> stored = new HashMap<>();
    private final PriorityQueue<Due> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::order));
    private final List<Report> topic = new ArrayList<>();
    private final List<Event> held = new ArrayList<>();
    private final Map<ServiceId, Long> nextPing = new HashMap<>();
    private final Set<ServiceId> pinging = new HashSet<>();
    private final Map<String, Long> beyondReachAt = new HashMap<>();
    private final Map<String, Long> computeGoneAt = new HashMap<>();
    private final Map<String, Long> muteAt = new HashMap<>();
    private Detectors detectors;

    /** If there are any, they judge every place in every round, and must say the same. */
    private Detectors thorough;

    private long order;
    private long offset;
    private long sightedAt;
    private boolean jumped;
    private Instant spiesSince = Story.START;
    private Instant busSince = Story.START;

    /** Begins with hosts {@code h1}, {@code h2} and so on, healthy and known to each other. */
    Fleet(int size, long seed) {
        this(size, seed, fleet -> {});
    }

    Fleet(int size, long seed, Consumer<Fleet> setUp) {
        dice = new Random(seed);
        for (int i = 1; i <= size; i++) {
            hosts.add(new Machine("h" + i, dice.nextInt(1000)));
        }
        restartDetectors();
        hosts.forEach(
                host -> event(new Event.Registration(clock(), new ComputeService(host.name, true, false, false))));
        setUp.accept(this);
        pass(8);
    }

    Machine host(int number) {
        return hosts.get(number - 1);
    }

    Instant clock() {
        return Story.START.plusMillis(now + offset);
    }

    void jumpClock(long millis) {
        offset += millis;
        jumped = true;
    }

    /** With nothing but what the ledger told its listener. */
    void restartDetectors() {
        detectors = restored(this::store);
        thorough = thorough == null ? null : restored((key, value) -> {});
    }

    /** From now on, fails if leaving the places at rest unjudged makes any difference. */
    void doubleCheck() {
        thorough = detectors;
        restartDetectors();
    }

    private Detectors restored(Ledger.Listener listener) {
        var ledger = new Ledger(listener);
        stored.forEach((key, value) -> ledger.restore(key, type -> value));
        return new Detectors(ledger, Limits.DEFAULT);
    }

    private void store(String key, Object value) {
        stored.compute(key, (same, old) -> value);
        pulsesStored += key.startsWith("pulse/") ? 1 : 0;
    }

    void after(long millis, Runnable action) {
        agenda.add(new Due(now + millis, order++, action));
    }

    void stopSpy(Machine host) {
        host.record(now, new Happening.Leaving());
        host.sendAt = 0;
        deliver(host);
        host.spy = Machine.Spy.STOPPED;
    }

    void silence(Machine host, String layer, int seconds) {
        event(new Event.Silenced(
                clock(),
                order++,
                List.of(new Silence("s", host.name, layer, "", clock(), clock().plusSeconds(seconds)))));
    }

    Fleet pass(double seconds) {
        for (long end = now + (long) (seconds * 1000); now < end; ) {
            now += STEP;
            while (!agenda.isEmpty() && agenda.peek().at() <= now) {
                agenda.remove().action().run();
            }
            hosts.forEach(this::live);
            if (isRunning()) {
                relay();
                ping(ServiceId.conductor(BUS), null);
                hosts.forEach(host -> ping(host.service(), host));
            }
        }
        return this;
    }

    private boolean isRunning() {
        return !paused && kafkaUp;
    }

    private boolean lost() {
        return loss > 0 && dice.nextDouble() < loss;
    }

    private int delay() {
        return jitter == 0 ? 0 : dice.nextInt(jitter);
    }

    private void live(Machine host) {
        host.observe(now);
        if (host.isBeyondReach(now)) {
            beyondReachAt.put(host.name, now);
        }
        if (!host.answers(now)) {
            muteAt.put(host.name, now + 7000);
        }
        if (!host.on || !host.compute.lives()) {
            computeGoneAt.put(host.name, now);
        }
        if (host.on && host.spy == Machine.Spy.RUNS) {
            deliver(host);
            if (now >= host.nextBeat) {
                host.nextBeat = now + 1000;
                if (host.toTiercel && kafkaUp && !lost()) {
                    send(host.beat(now), delay());
                }
            }
        }
    }

    private void deliver(Machine host) {
        if (host.acknowledged < host.log.size() && now >= host.sendAt && host.toTiercel && kafkaUp) {
            Report.Batch batch = host.batch(now);
            int delay = delay();
            send(batch, delay);
            host.sendAt = now + delay + STEP;
            host.acknowledged += lost() ? 0 : batch.entries().size();
        }
    }

    private void send(Report report, int delay) {
        if (delay == 0) {
            topic.add(report);
        } else {
            after(delay, () -> topic.add(report));
        }
    }

    private void relay() {
        boolean broken = now - sightedAt > 2000;
        List.copyOf(held).forEach(this::event);
        held.clear();
        List.copyOf(topic).forEach(report -> event(new Event.Spied(clock(), report, broken)));
        topic.clear();
        if (now - sightedAt >= 500) {
            spiesSince = broken || jumped ? clock() : spiesSince;
            busSince = now - sightedAt > 20_000 || jumped ? clock() : busSince;
            sightedAt = now;
            jumped = false;
            sight(Sources.SPIES, spiesSince);
            sight(BUS, busSince);
            sight(Sources.API, busSince);
            sight(Sources.SERVERS, busSince);
            event(new Event.Tick(clock(), SOURCES));
        }
    }

    private void sight(String source, Instant since) {
        event(new Event.Sight(clock(), new Subject(Subject.Type.BUS, source, source), since, null));
    }

    /** @param host null for the conductor */
    private void ping(ServiceId service, Machine host) {
        if (pinging.contains(service) || now < nextPing.getOrDefault(service, 0L)) {
            return;
        }
        Instant began = clock();
        boolean closed = host != null && host.on && host.toBus && (!host.compute.lives() || now < host.listensAt);
        boolean willing = host == null || host.answers(now);
        boolean answered = willing && !brokerStalls;
        var outcome = closed ? Probe.Outcome.NO_CONSUMER : answered ? Probe.Outcome.ANSWERED : Probe.Outcome.UNANSWERED;
        pinging.add(service);
        nextPing.put(service, now + (answered ? 5000 : 750));
        land(new Probe(began, began, service, BUS, outcome, closed ? 0 : 1, 0), willing, now + 3000);
    }

    /** A broker that goes on before the deadline delivers what it held. */
    private void land(Probe sent, boolean willing, long deadline) {
        after(STEP, () -> {
            var outcome = willing && !brokerStalls ? Probe.Outcome.ANSWERED : sent.outcome();
            if (outcome == Probe.Outcome.UNANSWERED && now < deadline) {
                land(sent, willing, deadline);
            } else {
                pinging.remove(sent.service());
                event(new Probe(clock(), sent.beganAt(), sent.service(), BUS, outcome, sent.consumers(), 0));
            }
        });
    }

    void event(Event event) {
        if (!isRunning()) {
            held.add(event);
            return;
        }
        var effects = detectors.step(event);
        if (thorough != null) {
            thorough.lookEverywhere();
            var expected = thorough.step(event);
            if (!effects.equals(expected)) {
                assertThat(effects)
                        .as("with some places at rest, after %s", event)
                        .isEqualTo(expected);
            }
        }
        for (Effect effect : effects) {
            if (effect instanceof Effect.Report report) {
                found(report.change());
            } else if (effect instanceof Effect.ShowLayer show) {
                shown(show);
            } else if (effect instanceof Effect.Ask ask && !behind) {
                obey(ask.command());
            }
        }
    }

    private void obey(Command command) {
        asked.add(command);
        if (command instanceof Command.Reach reach) {
            reach.peers().forEach(peer -> reach(named(peer), named(reach.target())));
        } else if (command instanceof Command.Ping ping) {
            nextPing.merge(ping.service(), now + 250, Math::min);
        }
    }

    private Machine named(String name) {
        return host(Integer.parseInt(name.substring(1)));
    }

    private void reach(Machine peer, Machine target) {
        if (!peer.on || peer.spy != Machine.Spy.RUNS || !peer.toTiercel || lost()) {
            return;
        }
        Instant asked = clock();
        var result = !target.on || !target.toPeers || !peer.toPeers
                ? Outcome.Result.UNREACHABLE
                : target.spy == Machine.Spy.RUNS ? Outcome.Result.DONE : Outcome.Result.HOST_ONLY;
        after(
                result == Outcome.Result.DONE ? STEP : 1000,
                () -> event(new Event.Peered(
                        clock(), asked, peer.name, target.name, new Outcome(result, Words.of(result)))));
    }

    /** What was true so lately that word of its end may not have come. */
    private void mustHaveBeen(Map<String, Long> truth, String host, Object claim) {
        long grace = 1000 + 2L * jitter + (now - sightedAt) + (long) (loss * 10_000);
        assertThat(now - truth.getOrDefault(host, -1_000_000L))
                .as("at %d ms, wrongly: %s", now, claim)
                .isLessThanOrEqualTo(grace);
    }

    private void shown(Effect.ShowLayer show) {
        Layer layer = show.layer();
        shown.add(layer);
        Layer old = layer == null ? layers.remove(show.id()) : layers.put(show.id(), layer);
        if (layer != null && layer.state() == Layer.State.DOWN && (old == null || old.state() != Layer.State.DOWN)) {
            boolean byFence = layer.detail().contains("fenced");
            assertThat(!byFence || fenced.contains(layer.host()))
                    .as("%s, with no fence", layer)
                    .isTrue();
            if (!byFence) {
                mustHaveBeen(computeGoneAt, layer.host(), layer);
            }
        }
    }

    private void found(FindingChange change) {
        changes.add(change);
        Finding finding = change.finding();
        open.compute(finding.id(), (id, old) -> finding.isOpen() ? finding : null);
        if (change.change() == FindingChange.Change.OPENED && finding.reason() == Finding.Reason.PROCESS_WEDGED) {
            // A ping that was sent while it did not answer takes a while to fail.
            mustHaveBeen(muteAt, ServiceId.parse(finding.subject().id()).place(), finding.summary());
        }
        braked |= finding.reason() == Finding.Reason.MASS_FAILURE;
        if (change.change() == FindingChange.Change.OPENED && finding.reason() == Finding.Reason.HOST_UNREACHABLE) {
            Machine host = named(finding.subject().id());
            if (hosts.stream().allMatch(other -> other == host || other.toPeers)) {
                mustHaveBeen(beyondReachAt, host.name, finding.summary());
            }
            if (fences && !braked) {
                after(1000, () -> fence(host));
            }
        }
    }

    void fence(Machine host) {
        if (host.fenceWorks) {
            host.on = false;
            fenced.add(host.name);
        }
        after(
                500,
                () -> event(new Event.Fenced(
                        clock(),
                        host.name,
                        !host.on && host.fenceWorks,
                        host.fenceWorks ? "its power is off" : "the agent timed out")));
    }

    /** Such as {@code opened host-unreachable h1}. */
    List<String> told() {
        return Told.of(changes);
    }

    /** Such as {@code host-unreachable h1}. */
    List<String> open() {
        return open.values().stream().map(Told::of).toList();
    }

    Finding only() {
        assertThat(open.values()).hasSize(1);
        return open.values().iterator().next();
    }

    Layer.State state(String layerId) {
        return layers.get(layerId).state();
    }
}
