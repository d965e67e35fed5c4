package org.tiercel.drill.trial;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Daemons;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.wire.Flow;
import org.tiercel.drill.wire.Trap;
import org.tiercel.openstack.OpenStack;

/** One request, watched from its call until the cloud has settled or its time is up. */
final class Trial {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(700);
    private static final Duration QUIET = Duration.ofSeconds(2);

    /** For a service that is back to reconnect, and to take up work whose caller has long given up. */
    private static final Duration AFTER_A_FAULT = Duration.ofSeconds(10);

    private final DrillSettings settings;
    private final Observer observer;
    private final Props props;
    private final Map<Violation.Rule, Result.Spell> spells = new EnumMap<>(Violation.Rule.class);
    private final CompletableFuture<Answer> answer = new CompletableFuture<>();
    private final List<String> states = new ArrayList<>();
    private final OpenStack user;
    private final String requestId = "req-" + UUID.randomUUID();
    private Instant startedAt = Instant.now();
    private List<Violation> violations = List.of();
    private @Nullable Reality reality;
    private @Nullable Instant settledAt;

    Trial(DrillSettings settings, Observer observer, Props props) {
        this.settings = settings;
        this.observer = observer;
        this.props = props;
        user = settings.login(Plan.LONGEST);
    }

    /** Logs in, so that the request has a token that no service has seen. */
    Flow flow(@Nullable Trap trap) throws CloudException {
        user.describe("compute");
        return new Flow(requestId, user.token(), settings.host(), trap);
    }

    void ask(Workload.Call call) {
        startedAt = Instant.now();
        Daemons.thread("the user", () -> {
                    try {
                        var reply = user.askNovaOnce(call.method(), call.path(), call.body(), requestId);
                        answer.complete(new Answer(reply.status(), millis(), reply.complaint()));
                    } catch (CloudException e) {
                        answer.complete(new Answer(0, millis(), e.getMessage()));
                    }
                })
                .start();
    }

    private long millis() {
        return Duration.between(startedAt, Instant.now()).toMillis();
    }

    void watch(Flow flow, @Nullable Injection injection) throws InterruptedException {
        while (true) {
            Thread.sleep(BETWEEN_LOOKS.toMillis());
            // All before the look, which must not be older than what they vouch for.
            Injection fault = injection == null || injection.injectedAt == null ? null : injection;
            Instant from = fault == null ? startedAt : fault.undoneAt;
            boolean idle = answer.isDone() && flow.isQuietFor(QUIET) && (fault == null || passed(from, AFTER_A_FAULT));
            boolean late = passed(from, settings.settle());
            look();
            if (late || (idle && violations.isEmpty() && flow.isQuietFor(QUIET))) {
                return;
            }
        }
    }

    private static boolean passed(@Nullable Instant since, Duration time) {
        return since != null && since.plus(time).isBefore(Instant.now());
    }

    private void look() {
        Instant now = Instant.now();
        try {
            reality = observer.look(props);
            violations = Specification.of(reality);
            if (states.isEmpty() || !states.get(states.size() - 1).equals(state())) {
                states.add(state());
            }
        } catch (CloudException | IOException e) {
            violations = List.of(new Violation(
                    Violation.Rule.BROKEN_SERVICE,
                    Violation.Category.UNSORTED,
                    "it cannot be read: " + e.getMessage()));
        }
        for (Violation violation : violations) {
            spells.merge(
                    violation.rule(),
                    new Result.Spell(violation.rule(), now, Instant.now()),
                    (first, last) -> new Result.Spell(first.rule(), first.from(), last.to()));
        }
        settledAt = violations.isEmpty() && answer.isDone() ? requireNonNullElse(settledAt, now) : null;
    }

    /** Why a request with no fault did not end well. */
    Optional<String> failure(Request request) {
        return Stream.concat(
                        violations.stream().map(Violation::text),
                        fulfilled(request)
                                ? Stream.empty()
                                : Stream.of(("it ended in " + state() + ". " + answer().text()).strip()))
                .findFirst();
    }

    private boolean fulfilled(Request request) {
        return reality != null && reality.fulfils(request);
    }

    private String state() {
        return reality == null
                ? "unknown"
                : reality.server() == null ? Result.GONE : reality.server().state();
    }

    private Answer answer() {
        return answer.getNow(new Answer(0, millis(), "no answer came"));
    }

    Result result(Plan plan, Injection injection, Flow flow) {
        boolean waits = flow.unanswered().isPresent();
        return new Result(
                plan,
                requestId,
                injection.missed,
                startedAt,
                injection.injectedAt,
                settledAt,
                Instant.now(),
                injection.victims,
                answer(),
                List.copyOf(states),
                fulfilled(plan.request()),
                Stream.concat(
                                Specification.of(answer(), settings.answerWithin(), reality).stream(),
                                violations.stream()
                                        .map(one -> waits && one.rule() == Violation.Rule.UNSTABLE
                                                ? new Violation(one.rule(), Violation.Category.TIMEOUT, one.text())
                                                : one))
                        .toList(),
                List.copyOf(spells.values()),
                Set.copyOf(props.ids),
                Result.Aftermath.NONE);
    }
}
