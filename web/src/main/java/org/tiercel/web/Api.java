package org.tiercel.web;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Deadline;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Overview;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Choices;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;

/** All the routes, and those that give plain records. {@code openapi.yaml} describes them. */
final class Api {
    /** How long a read waits for the reconciler: well inside Prometheus's default of 10 s for a scrape. */
    static final Duration GLANCE = Duration.ofSeconds(2);

    private static final Paging<Finding> FINDINGS = Paging.newestFirst("findings", Finding::openedAt, Finding::id);
    private static final Paging<RepairRecord> REPAIRS =
            Paging.newestFirst("repairs", RepairRecord::createdAt, RepairRecord::id);
    private static final Paging<Layer> LAYERS = Paging.byId("layers", Layer::id);

    private final Overview overview;
    private final Steering steering;
    private final Silencing silencing;
    private final Supplier<Optional<LocalDoor>> door;
    private final Supplier<Optional<Stacks>> stacks;
    private final Supplier<Optional<Spot>> spot;
    private final BlockingCalls calls;
    private final Metrics metrics;
    private final Gate gate;
    private final List<Route> routes;

    Api(
            Backend backend,
            Gate gate,
            BlockingCalls calls,
            BlockingCalls trailed,
            BlockingCalls planning,
            BlockingCalls billing,
            Metrics metrics) {
        var actions = new Actions(backend, calls, trailed);
        overview = backend.overview();
        steering = backend.steering();
        silencing = backend.silencing();
        door = backend.door();
        stacks = backend.stacks();
        spot = backend.spot();
        this.gate = gate;
        this.calls = calls;
        this.metrics = metrics;
        routes = Stream.of(
                        records(),
                        new Views(overview, steering, silencing, calls).routes(),
                        actions.routes(),
                        new StackRoutes(stacks, () -> overview.status().leader(), actions, planning).routes(),
                        new SpotRoutes(spot, actions, trailed, billing).routes(),
                        gate.routes(),
                        new Console().routes())
                .flatMap(List::stream)
                .toList();
    }

    List<Route> routes() {
        return routes;
    }

    private List<Route> records() {
        return List.of(
                Route.get("/api/v1", request -> index()),
                Route.get("/api/v1/status", request -> status().map(Reply::json)),
                Route.get(
                        "/api/v1/findings",
                        this::findings,
                        "state",
                        "kind",
                        "subject",
                        "caused_by",
                        "severity",
                        "host",
                        "request",
                        "limit",
                        "cursor"),
                Route.get("/api/v1/findings/{id}", this::finding),
                Route.get("/api/v1/repairs", this::repairs, "state", "finding", "subject", "limit", "cursor"),
                Route.get("/api/v1/repairs/{id}", request -> steer(() -> repair(request))),
                Route.get("/api/v1/repairs/{id}/choices", request -> steer(() -> Choices.of(repair(request)))),
                Route.get("/api/v1/requests/{id}", this::traces),
                Route.get("/api/v1/layers", this::layers, "host", "name", "state", "limit", "cursor"),
                Route.get(
                        "/api/v1/deadlines",
                        request -> json(new Page<>(
                                overview.deadlines().stream()
                                        .sorted(Deadline.ORDER)
                                        .toList(),
                                null))),
                Route.get("/api/v1/silences", request -> steer(() -> new Page<>(silencing.silences(), null))),
                Route.get("/api/v1/spy-door", this::door).open(),
                Route.get("/api/v1/openapi.yaml", request -> openApi()),
                Route.get("/metrics", request -> scrape()),
                Route.get("/-/healthy", request -> json(Map.of("status", "healthy")))
                        .open(),
                Route.get("/-/ready", this::ready).open(),
                Route.get("/-/leader", request -> leader()).open());
    }

    private Future<Reply> index() {
        String lines = routes.stream()
                .sorted(Comparator.comparing(Route::path))
                .map(route -> "%-6s %s\n".formatted(route.method(), route.path()))
                .collect(Collectors.joining());
        return succeededFuture(Reply.text(
                "text/plain; charset=utf-8", "Tiercel " + overview.status().version() + "\n\n" + lines));
    }

    private Future<Reply> scrape() {
        return status().compose(status -> Views.aside(() ->
                metrics.scrape(status, overview, readableStacks(), spot.get().filter(any -> status.leader()))));
    }

    /** Only the leader's, so that a scrape waits for no other member. */
    private Optional<List<StackView>> readableStacks() {
        var started = stacks.get().filter(any -> overview.status().leader());
        try {
            return started.isEmpty()
                    ? Optional.empty()
                    : Optional.of(started.get().stacks());
        } catch (Steering.Refusal e) {
            return Optional.empty();
        }
    }

    private Future<StatusReport> status() {
        return calls.call(
                        GLANCE,
                        () -> StatusReport.of(overview, steering.control(), steering.repairs(), silencing.silences()))
                .otherwise(failure -> StatusReport.withoutSteering(overview, Words.cause(failure)));
    }

    private Future<Reply> findings(Request request) {
        var states = request.choice("state", Finding.State.class);
        var kinds = request.choice("kind", Finding.Kind.class);
        var subject = request.text("subject");
        var cause = request.text("caused_by");
        var severities = request.choice("severity", Finding.Severity.class);
        var host = request.text("host");
        var requestId = request.text("request");
        var page = FINDINGS.select(request);
        return Views.aside(() -> Reply.json(page.apply(overview.findings().stream()
                .filter(finding -> states.contains(finding.state()) && kinds.contains(finding.kind()))
                .filter(finding -> severities.contains(finding.severity()) && Filters.isOn(host, finding))
                .filter(finding -> cause.isEmpty() || cause.get().equals(finding.causedBy()))
                .filter(finding -> requestId.isEmpty() || requestId.get().equals(finding.requestId()))
                .filter(finding -> Filters.names(subject, finding.subject())))));
    }

    private Future<Reply> finding(Request request) {
        return json(overview.findings().stream()
                .filter(finding -> finding.id().equals(request.id()))
                .findAny()
                .orElseThrow(() -> unknown("finding", request)));
    }

    private Future<Reply> repairs(Request request) {
        var states = request.choice("state", RepairRecord.State.class);
        var finding = request.text("finding");
        var subject = request.text("subject");
        var page = REPAIRS.select(request);
        return steer(() -> page.apply(steering.repairs().stream()
                .filter(repair -> states.contains(repair.state()) && Filters.names(subject, repair.subject()))
                .filter(repair -> finding.isEmpty() || finding.get().equals(repair.findingId()))));
    }

    private RepairRecord repair(Request request) throws Steering.Refusal {
        return steering.repairs().stream()
                .filter(repair -> repair.id().equals(request.id()))
                .findAny()
                .orElseThrow(() -> unknown("repair", request));
    }

    private Future<Reply> traces(Request request) {
        var traces = Traces.of(overview, request.id());
        if (traces.isEmpty()) {
            throw unknown("request", request);
        }
        return json(new Page<>(traces, null));
    }

    private Future<Reply> layers(Request request) {
        var states = request.choice("state", Layer.State.class);
        var host = request.text("host");
        var name = request.text("name");
        return json(LAYERS.select(request)
                .apply(overview.layers().stream()
                        .filter(layer -> states.contains(layer.state()))
                        .filter(layer -> host.isEmpty() || host.get().equals(layer.host()))
                        .filter(layer -> name.isEmpty() || name.get().equals(layer.name()))));
    }

    private Future<Reply> door(Request request) {
        if (!request.isFromThisMachine()) {
            throw new ApiError(
                    403, "the door is only for a spy on Tiercel's own machine. Enrol any other with 'tiercel enrol'");
        }
        return json(door.get().orElseThrow(() -> new ApiError(503, "Tiercel cannot take reports from spies yet")));
    }

    private Future<Reply> ready(Request request) {
        var status = overview.status();
        if (status.ready()) {
            return json(Map.of("status", "ready"));
        }
        // The reasons name hosts and users.
        List<String> reasons = gate.knowsAtOnce(request.http()) ? status.waitingFor() : List.of();
        String error = "not ready: " + (reasons.isEmpty() ? "ask with a token to see why" : String.join("; ", reasons));
        return succeededFuture(Reply.json(503, Map.of("error", error, "waiting_for", reasons)));
    }

    private Future<Reply> leader() {
        if (!overview.status().leader()) {
            throw new ApiError(503, "this member does not hold the lease");
        }
        return json(Map.of("status", "leader"));
    }

    private static Future<Reply> openApi() {
        try (var file = requireNonNull(Api.class.getResourceAsStream("openapi.yaml"))) {
            return succeededFuture(Reply.text("application/yaml", new String(file.readAllBytes(), UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Future<Reply> steer(BlockingCalls.Call<Object> call) {
        return calls.call(call).map(Reply::json);
    }

    private static Future<Reply> json(Object value) {
        return succeededFuture(Reply.json(value));
    }

    private static ApiError unknown(String noun, Request request) {
        return new ApiError(404, "there is no " + noun + " " + ApiError.quote(request.id()));
    }
}
