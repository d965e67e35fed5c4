package org.tiercel.web;

import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Ids;
import org.tiercel.core.Silence;
import org.tiercel.core.Trail;
import org.tiercel.core.Trail.Action;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;

/** The routes that steer Tiercel. Each is written to the trail before it is carried out. */
final class Actions {
    private static final Logger LOG = LoggerFactory.getLogger(Actions.class);
    private static final Paging<Trail.Entry> TRAIL = Paging.newestFirst("trail", Trail.Entry::at, Trail.Entry::id);

    /** Well within the time after which the caller is told that it failed. */
    private static final Duration BEGIN_WITHIN = Duration.ofSeconds(10);

    private final Steering steering;
    private final Silencing silencing;
    private final Trail trail;
    private final BlockingCalls calls;
    private final BlockingCalls trailed;

    /** @param trailed has threads of its own, so that a Kafka that hangs holds up no pause */
    Actions(Backend backend, BlockingCalls calls, BlockingCalls trailed) {
        this.trailed = trailed;
        steering = backend.steering();
        silencing = backend.silencing();
        trail = backend.trail();
        this.calls = calls;
    }

    List<Route> routes() {
        return List.of(
                Route.post("/api/v1/repairs/{id}/approve", this::approve, "seen"),
                Route.post(
                        "/api/v1/repairs/{id}/reject",
                        request -> act(
                                        request,
                                        Action.REJECT,
                                        request.id(),
                                        () -> steering.reject(request.id()),
                                        Actions::describe)
                                .map(Reply::json)),
                Route.post("/api/v1/pause", this::pause),
                Route.post(
                        "/api/v1/resume",
                        request -> act(request, Action.RESUME, null, steering::resume, control -> "repairs may start")
                                .map(Reply::json)),
                Route.post("/api/v1/silences", this::silence),
                Route.delete(
                        "/api/v1/silences/{id}",
                        request -> act(
                                        request,
                                        Action.END_SILENCE,
                                        request.id(),
                                        () -> silencing.end(request.id()),
                                        Actions::describe)
                                .map(Reply::json)),
                Route.get("/api/v1/trail", this::trail, "target", "limit", "cursor"));
    }

    private Future<Reply> approve(Request request) {
        Instant seen = request.time("seen").orElse(null);
        return act(request, Action.APPROVE, request.id(), () -> steering.approve(request.id(), seen), Actions::describe)
                .map(Reply::json);
    }

    /** The one action that goes first: nothing may stand between an operator and stopping the repairs. */
    private Future<Reply> pause(Request request) {
        var entry = entry(request, Action.PAUSE, null);
        return calls.call(() -> carryOut(entry, steering::pause, control -> "no repair may start"))
                .map(Reply::json);
    }

    private Future<Reply> silence(Request request) {
        var asked = SilenceBody.read(request.body());
        return act(
                        request,
                        Action.SILENCE,
                        asked.host(),
                        () -> silencing.silence(asked.host(), asked.layer(), asked.length(), asked.reason()),
                        Actions::describe)
                .map(silence -> Reply.json(201, silence));
    }

    private Future<Reply> trail(Request request) {
        var target = request.text("target");
        var page = TRAIL.select(request);
        return Views.aside(() -> Reply.json(page.apply(trail.entries().stream()
                .filter(entry -> target.isEmpty() || target.get().equals(entry.target())))));
    }

    private <T> Future<T> act(
            Request request,
            Action action,
            @Nullable String target,
            BlockingCalls.Call<T> call,
            Function<T, String> words) {
        return act(trailed, request, action, target, call, words);
    }

    <T> Future<T> act(
            BlockingCalls threads,
            Request request,
            Action action,
            @Nullable String target,
            BlockingCalls.Call<T> call,
            Function<T, String> words) {
        var entry = entry(request, action, target);
        long deadline = System.nanoTime() + BEGIN_WITHIN.toNanos();
        return threads.call(() -> {
            if (!store(entry) || System.nanoTime() - deadline > 0) {
                String why = "nothing was done, because Kafka did not take the entry for the audit trail in time";
                conclude(entry.ended(Trail.Outcome.REFUSED, why));
                throw new ApiError(503, why);
            }
            return carryOut(entry, call, words);
        });
    }

    private <T> T carryOut(Trail.Entry entry, BlockingCalls.Call<T> call, Function<T, String> words)
            throws Steering.Refusal {
        try {
            T result = call.run();
            var done = entry.ended(Trail.Outcome.DONE, words.apply(result));
            // A silence is ended by its id, and looked for by its host.
            conclude(result instanceof Silence silence ? done.about(silence.host()) : done);
            return result;
        } catch (Steering.Refusal refusal) {
            // A write to ZooKeeper that got no answer may have been made.
            var outcome =
                    refusal.why() == Steering.Refusal.Why.UNAVAILABLE ? Trail.Outcome.ASKED : Trail.Outcome.REFUSED;
            conclude(entry.ended(outcome, String.valueOf(refusal.getMessage())));
            throw refusal;
        }
    }

    private void conclude(Trail.Entry entry) {
        LOG.info(Words.printable("%s from %s: %s%s, %s: %s"
                .formatted(
                        entry.user(),
                        entry.address(),
                        Words.of(entry.action()),
                        entry.target() == null ? "" : " " + entry.target(),
                        Words.of(entry.outcome()),
                        entry.summary())));
        trail.note(entry);
    }

    private boolean store(Trail.Entry entry) {
        try {
            trail.write(entry);
            return true;
        } catch (IOException e) {
            LOG.warn("The audit trail could not be written: {}", Words.cause(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    private static Trail.Entry entry(Request request, Action action, @Nullable String target) {
        Caller caller = request.caller();
        return new Trail.Entry(
                Ids.of("t", UUID.randomUUID()),
                Instant.now(),
                caller.user(),
                caller.method(),
                request.address(),
                action,
                target == null ? null : Words.shorten(target, 255),
                "",
                Trail.Outcome.ASKED);
    }

    private static String describe(RepairRecord repair) {
        return repair.subject().name() + ": " + repair.summary();
    }

    private static String describe(Silence silence) {
        return (silence.layer() == null ? "" : silence.layer() + " on ") + silence.host() + ", until "
                + silence.endsAt().truncatedTo(ChronoUnit.SECONDS)
                + (silence.reason().isEmpty() ? "" : ": " + silence.reason());
    }
}
