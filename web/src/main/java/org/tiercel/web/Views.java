package org.tiercel.web;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Silence;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;

/** The routes that sum things up for the console. They work off the event loop, and go on without the reconciler. */
final class Views {

    private static final Duration WAIT_FOR_NAMES = Duration.ofMillis(500);

    /** Names and owners can be learnt while no finding changes. */
    private static final Duration KEEP_INCIDENTS = Duration.ofSeconds(5);

    private static final Paging<RequestTrace> REQUESTS =
            Paging.newestFirst("requests", RequestTrace::startedAt, Traces::key);

    private record Changes(
            Instant now, String findings, String repairs, String layers, String requests, String control) {}

    private record Project(String id, @Nullable String name) {}

    private final Overview overview;
    private final Steering steering;
    private final Silencing silencing;
    private final BlockingCalls calls;
    private final Memo<Reply> incidents = new Memo<>();
    private final Memo<Reply> hosts = new Memo<>();

    Views(Overview overview, Steering steering, Silencing silencing, BlockingCalls calls) {
        this.overview = overview;
        this.steering = steering;
        this.silencing = silencing;
        this.calls = calls;
    }

    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/changes", request -> changes()),
                Route.get("/api/v1/incidents", request -> incidents()),
                Route.get("/api/v1/hosts", request -> hosts()),
                Route.get("/api/v1/requests", this::requests, "subject", "host", "state", "limit", "cursor"),
                Route.get("/api/v1/search", this::search, "q"),
                Route.get("/api/v1/projects/{id}", this::project));
    }

    private Future<Reply> changes() {
        return calls.call(
                        Api.GLANCE,
                        () -> changes(
                                steering.repairs().hashCode(), Objects.hash(steering.control(), silencing.silences())))
                .otherwise(failure -> changes(0, 0));
    }

    private Reply changes(int repairs, int control) {
        var revisions = overview.revisions();
        var status = overview.status();
        String run = status.startedAt().toEpochMilli() + "-";
        return Reply.json(new Changes(
                Instant.now(),
                run + revisions.findings(),
                run + repairs,
                run + revisions.layers(),
                run + (revisions.traces() + revisions.findings()),
                run + Objects.hash(control, status.waitingFor(), status.leader(), status.members())));
    }

    private Future<Reply> incidents() {
        return repairs()
                .compose(repairs -> aside(() -> incidents.get(
                        List.of(overview.revisions().findings(), repairs, System.nanoTime() / KEEP_INCIDENTS.toNanos()),
                        () -> Reply.json(new Page<>(IncidentReport.all(overview, repairs, names()), null)))));
    }

    /** One wait is shared by all the names that are asked for. */
    private Function<String, Optional<String>> names() {
        long deadline = System.nanoTime() + WAIT_FOR_NAMES.toNanos();
        return id -> overview.projectName(id)
                .completeOnTimeout(Optional.empty(), deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join();
    }

    private Future<Reply> hosts() {
        return calls.call(Api.GLANCE, silencing::silences)
                .otherwise(List.of())
                .map(silences -> silences.stream().map(Silence::host).collect(Collectors.toSet()))
                .compose(silenced -> aside(() -> hosts.get(
                        List.of(overview.revisions().layers(), silenced),
                        () -> Reply.json(HostMap.of(overview.layers(), silenced)))));
    }

    private Future<Reply> requests(Request request) {
        var states = request.choice("state", RequestTrace.State.class);
        var subject = request.text("subject");
        var host = request.text("host");
        var page = REQUESTS.select(request);
        return aside(() -> Reply.json(page.apply(Traces.all(overview).stream()
                .filter(trace -> states.contains(trace.state()))
                .filter(trace -> Filters.names(subject, trace.subject()) && Filters.isOn(host, trace)))));
    }

    private Future<Reply> search(Request request) {
        var text = request.text("q").filter(words -> !words.isBlank());
        return repairs()
                .compose(repairs -> aside(() -> Reply.json(new Page<>(
                        text.map(words -> Search.find(words, overview, repairs)).orElse(List.of()), null))));
    }

    private Future<Reply> project(Request request) {
        String id = request.id();
        var name =
                overview.projectName(id).completeOnTimeout(Optional.empty(), Api.GLANCE.toSeconds(), TimeUnit.SECONDS);
        return Future.fromCompletionStage(name, Vertx.currentContext())
                .map(found -> Reply.json(new Project(id, found.orElse(null))));
    }

    private Future<List<RepairRecord>> repairs() {
        return calls.call(Api.GLANCE, () -> List.copyOf(steering.repairs())).otherwise(List.of());
    }

    static Future<Reply> aside(Callable<Reply> work) {
        return Vertx.currentContext().executeBlocking(work, false);
    }

    /** For a call that does not block, and may refuse. */
    static Future<Reply> read(BlockingCalls.Call<Object> call) {
        return aside(() -> {
            try {
                return Reply.json(call.run());
            } catch (Steering.Refusal refusal) {
                throw ApiError.of(refusal);
            }
        });
    }
}
