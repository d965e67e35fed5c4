package org.tiercel.web;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Overview;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Steering;

/** The routes, and what each answers. {@code openapi.yaml} describes them. */
final class Api {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    /** Well inside Prometheus's default of 10 s for a scrape. */
    private static final Duration GLANCE = Duration.ofSeconds(2);

    private static final Paging<Finding> FINDINGS = Paging.newestFirst("findings", Finding::openedAt, Finding::id);
    private static final Paging<RepairRecord> REPAIRS =
            Paging.newestFirst("repairs", RepairRecord::createdAt, RepairRecord::id);
    private static final Paging<Layer> LAYERS = Paging.byId("layers", Layer::id);

    private final Overview overview;
    private final SteeringCalls steering;
    private final Metrics metrics;

    Api(Overview overview, SteeringCalls steering, Metrics metrics) {
        this.overview = overview;
        this.steering = steering;
        this.metrics = metrics;
    }

    List<Route> routes() {
        return List.of(
                Route.get("/", request -> index()),
                Route.get("/api/v1/status", request -> status().map(Reply::json)),
                Route.get("/api/v1/findings", this::findings, "state", "kind", "subject", "limit", "cursor"),
                Route.get("/api/v1/findings/{id}", this::finding),
                Route.get("/api/v1/repairs", this::repairs, "state", "finding", "limit", "cursor"),
                Route.get("/api/v1/repairs/{id}", this::repair),
                Route.post("/api/v1/repairs/{id}/approve", request -> steer(it -> it.approve(request.id()))),
                Route.post("/api/v1/repairs/{id}/reject", request -> steer(it -> it.reject(request.id()))),
                Route.post("/api/v1/pause", request -> steer(Steering::pause)),
                Route.post("/api/v1/resume", request -> steer(Steering::resume)),
                Route.get("/api/v1/requests/{id}", this::traces),
                Route.get("/api/v1/layers", this::layers, "state", "limit", "cursor"),
                Route.get("/api/v1/openapi.yaml", request -> openApi()),
                Route.get("/metrics", request -> status().map(metrics::scrape)),
                Route.get("/-/healthy", request -> json(Map.of("status", "healthy"))),
                Route.get("/-/ready", request -> ready()));
    }

    private Future<Reply> index() {
        String lines = routes().stream()
                .skip(1)
                .map(route -> "%-4s %s\n".formatted(route.method(), route.path()))
                .collect(Collectors.joining());
        return succeededFuture(Reply.text(
                "text/plain; charset=utf-8", "Tiercel " + overview.status().version() + "\n\n" + lines));
    }

    private Future<StatusReport> status() {
        return steering.call(GLANCE, it -> StatusReport.of(overview, it.control(), it.repairs()))
                .otherwise(failure -> StatusReport.withoutSteering(overview, Words.cause(failure)));
    }

    private Future<Reply> findings(Request request) {
        var states = request.choice("state", Finding.State.class);
        var kinds = request.choice("kind", Finding.Kind.class);
        var subject = request.text("subject");
        return json(FINDINGS.select(request)
                .apply(overview.findings().stream()
                        .filter(finding -> states.contains(finding.state()) && kinds.contains(finding.kind()))
                        .filter(finding -> subject.isEmpty() || names(subject.get(), finding.subject()))));
    }

    private static boolean names(String text, Subject subject) {
        return text.equalsIgnoreCase(subject.id()) || text.equals(subject.name());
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
        var page = REPAIRS.select(request);
        return steer(it -> page.apply(it.repairs().stream()
                .filter(repair -> states.contains(repair.state()))
                .filter(repair -> finding.isEmpty() || finding.get().equals(repair.findingId()))));
    }

    private Future<Reply> repair(Request request) {
        return steer(it -> it.repairs().stream()
                .filter(repair -> repair.id().equals(request.id()))
                .findAny()
                .orElseThrow(() -> unknown("repair", request)));
    }

    private Future<Reply> traces(Request request) {
        var traces = overview.request(request.id());
        if (traces.isEmpty()) {
            throw unknown("request", request);
        }
        return json(new Page<>(traces, null));
    }

    private Future<Reply> layers(Request request) {
        var states = request.choice("state", Layer.State.class);
        return json(LAYERS.select(request)
                .apply(overview.layers().stream().filter(layer -> states.contains(layer.state()))));
    }

    private Future<Reply> ready() {
        var status = overview.status();
        if (status.ready()) {
            return json(Map.of("status", "ready"));
        }
        String error = "not ready: " + String.join("; ", status.waitingFor());
        return succeededFuture(Reply.json(503, Map.of("error", error, "waiting_for", status.waitingFor())));
    }

    private static Future<Reply> openApi() {
        try (var file = requireNonNull(Api.class.getResourceAsStream("openapi.yaml"))) {
            return succeededFuture(Reply.text("application/yaml", new String(file.readAllBytes(), UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Future<Reply> steer(SteeringCalls.Call<Object> call) {
        return steering.call(PATIENCE, call).map(Reply::json);
    }

    private static Future<Reply> json(Object value) {
        return succeededFuture(Reply.json(value));
    }

    private static ApiError unknown(String noun, Request request) {
        return new ApiError(404, "there is no " + noun + " " + ApiError.quote(request.id()));
    }
}
