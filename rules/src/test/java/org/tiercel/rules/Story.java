package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.tiercel.core.Command;
import org.tiercel.core.Deadline;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer;
import org.tiercel.core.Operation;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

/**
 * Plays events against the detectors, with time as data. In the background it does what ingest does: vouches for its
 * sources, probes each service, and answers questions about servers from what the test has set.
 */
final class Story {
    static final String BUS = "bus";
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    static final ServiceId COMPUTE = ServiceId.compute("compute-1");
    static final ServiceId CONDUCTOR = ServiceId.conductor(BUS);

    private record Health(Outcome outcome, int consumers, int waiting) {}

    final List<FindingChange> changes = new ArrayList<>();
    final Map<String, RequestTrace> traces = new TreeMap<>();
    final Map<String, Layer> layers = new TreeMap<>();
    final Map<String, Deadline> deadlines = new TreeMap<>();
    final Map<String, Object> stored = new TreeMap<>();
    final Set<Subject> askedVolumes = new LinkedHashSet<>();
    final List<Subject> toExamine = new ArrayList<>();
    Instant now = START;
    Instant spiesSince;
    boolean apiAnswers = true;
    boolean lists = true;
    boolean busLags;
    Long timeoutMillis;

    /** The name of a second bus, whose conductor works. */
    String cell;

    private final Limits limits;
    private final Map<ServiceId, Health> services = new LinkedHashMap<>();
    private final Map<String, Snapshot> servers = new HashMap<>();
    private final Set<String> asked = new TreeSet<>();
    private Detectors detectors;
    final Set<ServiceId> pinged = new HashSet<>();
    private long logged;
    private String busProblem;
    private Instant busSince = START;
    private Instant listedAt = Instant.EPOCH;

    Story() {
        this(Limits.DEFAULT);
    }

    /** Begins with a healthy cloud that has been watched for a minute. */
    Story(Limits limits) {
        this.limits = limits;
        restartTiercel();
        probes(CONDUCTOR, Outcome.ANSWERED)
                .probes(COMPUTE, Outcome.ANSWERED)
                .nova(COMPUTE, true)
                .pass(60);
    }

    /** With nothing but what the ledger told its listener. */
    Story restartTiercel() {
        var ledger = new Ledger((key, value) -> stored.compute(key, (same, old) -> value));
        stored.forEach((key, value) -> ledger.restore(key, type -> value));
        detectors = new Detectors(ledger, limits);
        return this;
    }

    Story event(Event event) {
        for (Effect effect : detectors.step(event)) {
            if (effect instanceof Effect.Report report) {
                changes.add(report.change());
            } else if (effect instanceof Effect.Ask ask && ask.command() instanceof Command.Examine examine) {
                toExamine.add(examine.subject());
            } else if (effect instanceof Effect.ShowTrace show) {
                traces.compute(show.key(), (key, old) -> show.trace());
            } else if (effect instanceof Effect.ShowDeadline show) {
                deadlines.put(show.key(), show.deadline());
            } else if (effect instanceof Effect.ShowLayer show) {
                layers.compute(show.id(), (key, old) -> show.layer());
            } else if (effect instanceof Effect.Ask ask && ask.command() instanceof Command.InspectVolume inspect) {
                askedVolumes.add(inspect.subject());
            } else if (((Effect.Ask) effect).command() instanceof Command.Inspect inspect) {
                asked.add(inspect.serverId());
            } else if (((Effect.Ask) effect).command() instanceof Command.Ping ping) {
                pinged.add(ping.service());
            }
        }
        return this;
    }

    Story pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            now = now.plusMillis(400);
            if (busProblem == null) {
                services.forEach((service, health) -> event(new Event.Probe(
                        now, now, service, BUS, health.outcome(), health.consumers(), health.waiting())));
            }
            if (apiAnswers) {
                List.copyOf(asked).forEach(this::list);
            }
            asked.clear();
            now = now.plusMillis(600);
            if (lists && listedAt.isBefore(busSince)) {
                listedAt = now;
            }
            if (!busLags) {
                event(new Event.Sight(now, new Subject(Subject.Type.BUS, BUS, "the bus"), busSince, busProblem));
            }
            event(new Event.Sight(now, new Subject(Subject.Type.CLOUD, Sources.API, "the API"), START, null));
            event(new Event.Sight(now, new Subject(Subject.Type.CLOUD, Sources.SERVERS, "servers"), listedAt, null));
            var sources = new ArrayList<>(List.of(BUS, Sources.API, Sources.SERVERS));
            if (cell != null) {
                event(new Event.Probe(now, now, ServiceId.conductor(cell), cell, Outcome.ANSWERED, 1, 0));
                event(new Event.Sight(now, new Subject(Subject.Type.BUS, cell, cell), START, null));
                sources.add(cell);
            }
            if (spiesSince != null) {
                event(new Event.Sight(now, new Subject(Subject.Type.CLOUD, Sources.SPIES, "spies"), spiesSince, null));
                sources.add(Sources.SPIES);
            }
            event(new Event.Tick(now, sources));
        }
        return this;
    }

    Instant next() {
        now = now.plusMillis(1);
        return now;
    }

    Story probes(ServiceId service, Outcome outcome) {
        return probes(service, outcome, outcome == Outcome.NO_CONSUMER ? 0 : 1, 0);
    }

    Story probes(ServiceId service, Outcome outcome, int consumers, int waiting) {
        services.put(service, new Health(outcome, consumers, waiting));
        return this;
    }

    Story removed(ServiceId service) {
        services.remove(service);
        return this;
    }

    Story nova(ServiceId compute, boolean up) {
        return event(new Event.Registration(next(), new ComputeService(compute.place(), up, false, false)));
    }

    Story heartbeat(String worker) {
        return event(new Event.Heartbeat(next(), COMPUTE, BUS, worker, timeoutMillis));
    }

    Story spySees(String binary, Watched.Condition condition) {
        var seen = new Happening.LayerChanged(new Watched(binary, "first", condition, "as seen", true));
        long uptime = Duration.between(START, next()).toMillis();
        var batch = new Report.Batch(
                "controller", "run", uptime, "log", List.of(new Report.Entry(++logged, 0, seen)), false);
        return event(new Event.Spied(now, batch, false));
    }

    Story busFails() {
        busProblem = "the connection was lost";
        return this;
    }

    /** After a failure, or after a restart of Tiercel. */
    Story busReturns() {
        busProblem = null;
        busSince = next();
        return this;
    }

    static String requestId(String server, Operation operation) {
        return "req-" + server + "-" + Words.of(operation);
    }

    /** The API has taken the request. */
    Story accepted(String server, Operation operation) {
        return accepted(server, operation, now);
    }

    Story accepted(String server, Operation operation, Instant at) {
        var row = OperationTable.of(operation);
        boolean build = operation == Operation.CREATE;
        var action = new ServerAction(row.action(), requestId(server, operation), "project", at, List.of());
        return shows(
                server, build ? "building" : "active", row.accepted().get(0), build ? null : COMPUTE.place(), action);
    }

    Story shows(String server, String vmState, String task, String host, ServerAction action) {
        String status = vmState.equals("building") ? "BUILD" : vmState.toUpperCase(Locale.ROOT);
        var row = new Server(server, server, "project", status, vmState, task, Server.Power.RUNNING, host, false, now);
        servers.put(server, new Snapshot(row, action));
        return this;
    }

    /** The API's record of the receipt. */
    Story recorded(String server) {
        return recorded(server, 1);
    }

    Story recorded(String server, int times) {
        var old = servers.get(server);
        var action = old.action();
        var steps = Collections.nCopies(
                times,
                new ServerAction.Step(
                        handler(OperationTable.byAction(action).orElseThrow().operation()), COMPUTE.place(), false));
        servers.put(
                server,
                new Snapshot(
                        old.server(),
                        new ServerAction(action.name(), action.requestId(), "project", action.startedAt(), steps)));
        return this;
    }

    Story list(String server) {
        return event(new Event.Reading(next(), server, servers.get(server)));
    }

    Event.Cast castOf(String server, Operation operation, ServiceId receiver, String method, int attempt) {
        return new Event.Cast(
                next(),
                new Event.ServerRef(server, server, "project"),
                requestId(server, operation),
                method,
                receiver,
                BUS,
                null,
                attempt,
                operation,
                null);
    }

    Event.Cast castOf(String server, Operation operation) {
        boolean build = operation == Operation.CREATE;
        String method = build
                ? OperationTable.BUILD_CAST
                : OperationTable.of(operation).casts().get(0);
        return castOf(server, operation, COMPUTE, method, build ? 1 : 0);
    }

    private static String handler(Operation operation) {
        return OperationTable.of(operation).handlers().get(operation == Operation.CREATE ? 1 : 0);
    }

    Event.Receipt receiptOf(String server, Operation operation) {
        return new Event.Receipt(
                next(), Event.ServerRef.of(server), requestId(server, operation), handler(operation), COMPUTE, "first");
    }

    Event.Finish finishOf(String server, Operation operation) {
        return new Event.Finish(
                next(), Event.ServerRef.of(server), requestId(server, operation), handler(operation), "first", false);
    }

    Event.Notice updateOf(String server, String requestId, String vmState, String task, String oldTask) {
        return new Event.Notice(
                next(),
                Event.ServerRef.of(server),
                requestId,
                "instance.update",
                COMPUTE.place(),
                vmState,
                task,
                oldTask);
    }

    Story cast(String server, Operation operation) {
        return accepted(server, operation).event(castOf(server, operation));
    }

    Story begun(String server, Operation operation) {
        return recorded(server).event(receiptOf(server, operation));
    }

    Story underWay(String server, Operation operation) {
        return cast(server, operation).begun(server, operation);
    }

    Story finished(String server, Operation operation) {
        return shows(
                        server,
                        "active",
                        null,
                        COMPUTE.place(),
                        servers.get(server).action())
                .event(finishOf(server, operation));
    }

    /** Such as {@code opened never-received web}. */
    List<String> told() {
        return Told.of(changes);
    }

    List<Finding> openFindings() {
        var latest = new LinkedHashMap<String, Finding>();
        changes.forEach(change -> latest.put(change.finding().id(), change.finding()));
        return latest.values().stream().filter(Finding::isOpen).toList();
    }

    /** Such as {@code never-received web}. */
    List<String> open() {
        return openFindings().stream().map(Told::of).toList();
    }
}
