package org.tiercel.drill.trial;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.plan.Graph;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.provider.Hook;
import org.tiercel.drill.wire.Flow;
import org.tiercel.drill.wire.Service;
import org.tiercel.drill.wire.Wiretap;
import org.tiercel.openstack.PlainCalls;

/** A cloud whose services speak through the proxies, until {@link #close} has undone everything. */
public final class Drill implements AutoCloseable {
    private static final Duration TO_RECOVER = Duration.ofMinutes(5);

    private final DrillSettings settings;
    private final Journal journal;
    private final Janitor janitor;
    private final Wiretap wiretap;
    private final Observer observer;
    private final Workload workload;
    private final Set<String> told = new HashSet<>();
    private @Nullable Props bystander;

    /** First undoes what an earlier drill has left. */
    public Drill(DrillSettings settings, Journal journal) throws BadInput, IOException, CloudException {
        this.settings = settings;
        this.journal = journal;
        janitor = new Janitor(settings, journal);
        // A short wait, so that a frozen service does not hide the moment when it is back.
        PlainCalls looking = settings.login(Duration.ofSeconds(5)).plainCalls();
        observer = new Observer(looking, settings.provider(), journal);
        wiretap = wiretap(settings);
        try {
            janitor.undoAll();
            workload = new Workload(
                    settings, settings.login(Duration.ofSeconds(30)).plainCalls(), observer);
        } catch (BadInput | CloudException | IOException e) {
            wiretap.close();
            throw e;
        }
    }

    public static void undo(DrillSettings settings, Journal journal) throws IOException {
        try (var unused = wiretap(settings)) {
            new Janitor(settings, journal).undoAll();
        }
    }

    private static Wiretap wiretap(DrillSettings settings) throws IOException {
        return Wiretap.open(
                settings.taps(),
                (caller, tap) -> settings.provider().who(caller, tap).flatMap(settings::service));
    }

    public void divert() throws IOException {
        journal.diverted(true);
        if (settings.provider().offers(Hook.DIVERT)) {
            settings.provider().run(Hook.DIVERT, Map.of());
        }
    }

    /** Makes the request twice. */
    public Graph record(Request request) throws IOException, CloudException, InterruptedException {
        Graph first = recordOnce(request);
        Graph graph = recordOnce(request).alsoIn(first);
        if (graph.edges().stream().allMatch(edge -> edge.place().sender().equals(Service.USER.program()))) {
            throw new IOException("No service was seen to send anything for the request. They must be pointed at the"
                    + " proxies, without TLS, and the provider must know who calls.");
        }
        return graph;
    }

    private Graph recordOnce(Request request) throws IOException, CloudException, InterruptedException {
        Props props = prepared(request);
        var trial = new Trial(settings, observer, props);
        Flow flow = trial.flow(null);
        wiretap.watch(flow);
        trial.ask(workload.call(request, props));
        trial.watch(flow, null);
        wiretap.watch(null);
        Optional<String> failure = trial.failure(request);
        if (failure.isPresent()) {
            throw new IOException("With no fault, " + Words.of(request) + " fails: " + failure.get());
        }
        janitor.remove(props.name);
        return Graph.of(request, flow);
    }

    /** Takes a result, also one after which the drill cannot go on. */
    public interface Keeper {
        void keep(Result result) throws IOException;
    }

    /** @param tiercel null for the stock cloud */
    public void run(Plan plan, @Nullable Witness tiercel, Keeper keeper)
            throws IOException, CloudException, InterruptedException {
        if (bystander == null) {
            bystander = prepared(Request.STOP);
            awaitCalm(tiercel);
            var unused = aftermath(tiercel, Set.of());
        }
        Props props = prepared(plan.request());
        var trial = new Trial(settings, observer, props);
        var injection = new Injection(plan, settings.provider(), wiretap, journal);
        Flow flow = trial.flow(injection);
        injection.flow = flow;
        wiretap.watch(flow);
        try {
            trial.ask(workload.call(plan.request(), props));
            trial.watch(flow, injection);
        } finally {
            injection.end();
            wiretap.watch(null);
        }
        Result result = trial.result(plan, injection, flow);
        var failedProbes = new TreeSet<String>();
        var more = new ArrayList<Violation>();
        Optional<String> broken = Patience.upTo(settings.settle(), () -> probe(plan.request(), failedProbes));
        broken.ifPresent(why -> more.add(new Violation(
                Violation.Rule.BROKEN_SERVICE,
                Violation.Category.UNSORTED,
                "the same request, with no fault, now fails: " + why)));
        IOException halt = null;
        try {
            if (broken.isPresent()) {
                restart(flow, plan.request(), failedProbes);
            }
            disturbance().ifPresent(more::add);
            janitor.remove(props.name);
            awaitCalm(tiercel);
        } catch (IOException e) {
            halt = e;
        }
        keeper.keep(result.after(more, aftermath(tiercel, failedProbes)));
        if (halt != null) {
            throw halt;
        }
    }

    private Props prepared(Request request) throws IOException, InterruptedException {
        var ready = new AtomicReference<@Nullable Props>();
        Optional<String> obstacle = Patience.upTo(settings.settle(), () -> {
            Props props = journal.newProps();
            Optional<String> failure = workload.prepare(request, props, settings.settle());
            if (failure.isPresent()) {
                janitor.remove(props.name);
            }
            ready.set(props);
            return failure;
        });
        if (obstacle.isPresent()) {
            throw new IOException("With no fault, the cloud cannot make a server: " + obstacle.get());
        }
        return requireNonNull(ready.get());
    }

    /** Whether each service works again shows in the same request, made once more. */
    private Optional<String> probe(Request request, Set<String> failed) throws IOException, InterruptedException {
        Props props = journal.newProps();
        Optional<String> failure = workload.prepare(request, props, settings.settle());
        if (failure.isEmpty()) {
            failure = workload.make(request, props, settings.settle());
        }
        if (failure.isPresent()) {
            failed.addAll(props.ids);
        }
        janitor.remove(props.name);
        return failure;
    }

    /** So that one plan's damage is not counted against the next. */
    private void restart(Flow flow, Request request, Set<String> failedProbes)
            throws IOException, InterruptedException {
        var involved = flow.messages().stream()
                .flatMap(message -> Stream.concat(Stream.of(message.sender), message.receiver().stream()))
                .filter(service -> !service.equals(Service.USER))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        for (Service service : involved) {
            var remedy = new Journal.Remedy(Hook.START, service);
            journal.owes(remedy);
            settings.provider().run(Hook.CRASH, service);
            settings.provider().run(Hook.START, service);
            journal.paid(remedy);
        }
        Optional<String> broken = Patience.upTo(TO_RECOVER, () -> probe(request, failedProbes));
        if (broken.isPresent()) {
            throw new IOException("The cloud does not recover, even by restarts: " + broken.get());
        }
    }

    /** A server that only stands by must come to no harm. */
    private Optional<Violation> disturbance() throws IOException, InterruptedException {
        Props props = requireNonNull(bystander);
        Optional<String> harm = Patience.upTo(settings.settle(), () -> {
            Reality reality = observer.look(props);
            return Specification.of(reality).stream()
                    .map(Violation::text)
                    .findFirst()
                    .or(() -> reality.is("ACTIVE") ? Optional.empty() : Optional.of("it is no longer ACTIVE"));
        });
        if (harm.isPresent()) {
            janitor.remove(props.name);
            bystander = prepared(Request.STOP);
        }
        return harm.map(text -> new Violation(
                Violation.Rule.UNTRUE, Violation.Category.UNSORTED, "a server that only stood by was harmed: " + text));
    }

    private void awaitCalm(@Nullable Witness tiercel) throws IOException, InterruptedException {
        if (tiercel == null) {
            return;
        }
        Optional<String> unrest = Patience.upTo(
                TO_RECOVER,
                () -> tiercel.isCalm()
                        ? observer.disabledByTiercel().map(host -> "it has not enabled " + host + " again")
                        : Optional.of("it is not ready, is paused, sees a failed layer or is still repairing"));
        if (unrest.isPresent()) {
            throw new IOException("Tiercel has not come to rest between two plans: " + unrest.get());
        }
    }

    /** Each finding and repair is told once, with the trial during which it began. */
    private Result.Aftermath aftermath(@Nullable Witness tiercel, Set<String> failedProbes)
            throws IOException, InterruptedException {
        if (tiercel == null) {
            return new Result.Aftermath(failedProbes, List.of(), List.of());
        }
        return new Result.Aftermath(
                failedProbes,
                tiercel.findings().stream()
                        .filter(claim -> told.add(claim.id()))
                        .toList(),
                tiercel.repairs().stream()
                        .filter(deed -> told.add(deed.id() + " " + deed.at()))
                        .toList());
    }

    @Override
    public void close() throws IOException {
        try (wiretap) {
            wiretap.watch(null);
            janitor.undoAll();
        }
    }
}
