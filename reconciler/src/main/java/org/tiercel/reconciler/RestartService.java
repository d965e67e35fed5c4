package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Ids;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Watched;

/** Has a spy restart one incarnation of a service that has crashed or is wedged. */
final class RestartService implements Remedy {
    private static final Set<Reason> REASONS =
            Set.of(Reason.PROCESS_EXITED, Reason.PROCESS_WEDGED, Reason.SERVICE_DEAF);
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(130);
    private static final Duration UP_WITHIN = Duration.ofMinutes(5);
    private static final Duration NEXT_BEAT = Duration.ofSeconds(5);
    private static final String REFUSED = "its spy refused: ";
    private static final String VANISHED = "nothing tells how it exited, so someone may have stopped it";

    /** The process that a spy has had for a layer, for as long as this leader has seen the finding open. */
    private record Sighting(String process, Instant since) {}

    private final Surroundings around;
    private final Supplier<List<Entry>> journal;
    private final LongSupplier epoch;
    private final WorkUnderWay work;
    private final Map<String, Sighting> sightings = new HashMap<>();

    RestartService(Surroundings around, Supplier<List<Entry>> journal, LongSupplier epoch) {
        this.around = around;
        this.journal = journal;
        this.epoch = epoch;
        work = new WorkUnderWay(around);
    }

    @Override
    public List<Lead> leads(List<Finding> open, List<Entry> entries) {
        var findings = open.stream()
                .filter(finding -> REASONS.contains(finding.reason())
                        && finding.subject().id().contains(":"))
                .toList();
        sightings.keySet().retainAll(findings.stream().map(Finding::id).collect(Collectors.toSet()));
        var leads = new ArrayList<Lead>();
        for (Finding finding : findings) {
            var layer = ServiceId.parse(finding.subject().id());
            around.watched(layer.binary(), layer.place())
                    .filter(watched -> isDue(finding, watched))
                    .filter(watched -> entries.stream().noneMatch(entry -> covers(entry, finding, watched)))
                    .ifPresent(watched -> leads.add(new Lead(
                            "restart " + layer.id() + " " + watched.process(),
                            Duration.ofSeconds(1),
                            () -> List.of(draft(finding, layer, watched)))));
        }
        return leads;
    }

    /** A finding does not name its process, so a successor is given the whole time again. */
    private boolean isDue(Finding finding, Watched watched) {
        if (finding.reason() == Reason.PROCESS_EXITED) {
            return watched.condition().died();
        }
        Sighting sighting = sightings.merge(
                finding.id(),
                new Sighting(watched.process(), around.now()),
                (old, news) -> old.process().equals(news.process()) ? old : news);
        return watched.condition().lives() && around.hasPassed(around.recovery().wedgedFor(), sighting.since());
    }

    /** One process can have several findings: the restart of a wedged one makes it exit. */
    private static boolean covers(Entry entry, Finding finding, Watched watched) {
        var process = entry.aim().process();
        return process != null
                && process.id().equals(watched.process())
                && entry.subjectId().equals(finding.subject().id())
                && (!entry.isOver()
                        || entry.id().equals(id(finding, watched))
                        || (!entry.is(State.SKIPPED)
                                && !entry.repair().updatedAt().isBefore(finding.openedAt())));
    }

    private static String id(Finding finding, Watched watched) {
        return Ids.of("r", RepairKind.RESTART_SERVICE, finding.id(), watched.process(), watched.restartable());
    }

    private Entry draft(Finding finding, ServiceId layer, Watched watched) {
        var process =
                new Target.Incarnation(layer.binary(), watched.process(), finding.reason() != Reason.PROCESS_EXITED);
        var draft = new Draft(
                id(finding, watched),
                finding.id(),
                RepairKind.RESTART_SERVICE,
                finding.subject(),
                new Target(layer.place(), process, null, null, null),
                around.now());
        if (!watched.restartable()) {
            return draft.skipped(notAllowed(layer));
        }
        String order = Words.printable("spy %s restart %s %s".formatted(layer.place(), layer.binary(), process.id()));
        return draft.proposed(
                process.wedged() ? "kill it and start it again" : "start it again",
                List.of(Draft.call(Act.RESTART, order)),
                doubts(finding, watched));
    }

    private static String notAllowed(ServiceId layer) {
        return Words.printable(
                ("the spy on %s may not restart it: that takes `restart` for %s in the spy's own settings,"
                                + " with a command unless it has a unit or container of its own")
                        .formatted(layer.place(), layer.binary()));
    }

    private List<String> doubts(Finding finding, Watched watched) {
        if (watched.condition().lives()) {
            return work.doubt(ServiceId.parse(finding.subject().id()), finding).stream()
                    .toList();
        }
        return watched.condition() == Watched.Condition.VANISHED ? List.of(VANISHED) : List.of();
    }

    @Override
    public Optional<String> lapse(Entry entry, List<Finding> open, List<Entry> entries) {
        return entry.findingAmong(open).isEmpty()
                ? Optional.of(Surroundings.RESOLVED)
                : watched(entry).flatMap(watched -> objection(entry, watched));
    }

    private static Optional<String> objection(Entry entry, Watched watched) {
        if (isSuccessor(entry, watched)) {
            return Optional.of("another process has taken its place");
        }
        if (!(process(entry).wedged()
                ? watched.condition().lives()
                : watched.condition().died())) {
            return Optional.of("its process is now " + Words.of(watched.condition()));
        }
        return watched.restartable() ? Optional.empty() : Optional.of(notAllowed(ServiceId.parse(entry.subjectId())));
    }

    @Override
    public String lane(Entry entry) {
        return "restart " + entry.subjectId();
    }

    @Override
    public Verdict before(Entry entry, int index) {
        Instant notBefore = RestartHistory.before(entry, journal.get(), around.recovery(), around.now())
                .notBefore();
        if (!entry.isApproved() && around.now().isBefore(notBefore)) {
            return new Verdict.Wait("backs off until " + Words.of(notBefore));
        }
        var watched = watched(entry);
        var finding = around.openFinding(entry);
        if (watched.isEmpty() || finding.isEmpty() || epoch.getAsLong() == 0) {
            return around.waitFor("to hear from its spy", UP_WITHIN, entry.startedAt());
        }
        var objection = objection(entry, watched.get());
        if (objection.isPresent()) {
            return Verdict.skipped(objection.get());
        }
        return new Verdict.Go(doubts(finding.get(), watched.get()), null);
    }

    @Override
    public Verdict call(Entry entry, int index) throws InterruptedException {
        // It may have woken up while Nova was being read, or the journal written.
        if (around.openFinding(entry).isEmpty()) {
            return Verdict.AGAIN;
        }
        var process = process(entry);
        Outcome outcome;
        try {
            outcome = around.spies()
                    .restart(entry.aim().host(), process.layer(), process.id(), epoch.getAsLong())
                    .get(ANSWER_WITHIN.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            outcome = new Outcome(Outcome.Result.UNKNOWN, Words.cause(e));
        }
        String detail = Words.printable(Words.shorten(outcome.detail(), 300));
        return switch (outcome.result()) {
            case DONE -> Verdict.DONE;
            case FAILED -> Verdict.failed("its spy could not restart it: " + detail);
            case REFUSED -> new Verdict.Wait(REFUSED + detail);
            default -> new Verdict.Wait("looks for the effect of an order: " + detail);
        };
    }

    /** A spy refuses to restart a process that has had a successor, so a second order can do no harm. */
    @Override
    public Verdict settle(Entry entry, int index) {
        boolean succeeded =
                watched(entry).filter(watched -> isSuccessor(entry, watched)).isPresent();
        String note = entry.repair().note();
        if (note.startsWith(REFUSED)) {
            // The heartbeat that shows why it refused comes after the answer.
            return succeeded
                    ? new Verdict.Refused(State.SKIPPED, "another process has taken its place")
                    : around.hasPassed(NEXT_BEAT, entry.call(0).sentAt())
                            ? new Verdict.Refused(State.FAILED, note)
                            : new Verdict.Wait(note);
        }
        if (succeeded) {
            return Verdict.DONE;
        }
        boolean waited = around.hasPassed(Runner.UNKNOWN_OUTCOME, entry.call(0).sentAt());
        if (entry.mayRepeat() || (waited && isUnchanged(entry) && !around.hasPassed(UP_WITHIN, entry.startedAt()))) {
            return Verdict.AGAIN;
        }
        return around.waitFor("for the effect of an order of unknown outcome", UP_WITHIN, entry.startedAt());
    }

    private boolean isUnchanged(Entry entry) {
        return around.openFinding(entry).isPresent()
                && watched(entry)
                        .filter(watched -> objection(entry, watched).isEmpty())
                        .isPresent();
    }

    @Override
    public Verdict verify(Entry entry) {
        var successor = watched(entry).filter(watched -> isSuccessor(entry, watched));
        if (successor.isPresent() && successor.get().condition().died()) {
            return Verdict.failed("the new process has exited too: "
                    + Words.printable(Words.shorten(successor.get().detail(), 300)));
        }
        boolean up = around.upSince(process(entry).layer(), entry.aim().host()).isPresent();
        return up && successor.filter(watched -> watched.condition().lives()).isPresent()
                ? Verdict.verified("a new process runs, and its layer is up")
                : around.waitFor(
                        "for a new process to come up", UP_WITHIN, entry.call(0).sentAt());
    }

    private Optional<Watched> watched(Entry entry) {
        return around.watched(process(entry).layer(), entry.aim().host());
    }

    private static boolean isSuccessor(Entry entry, Watched watched) {
        return !watched.process().isEmpty()
                && !watched.process().equals(process(entry).id());
    }

    private static Target.Incarnation process(Entry entry) {
        return requireNonNull(entry.aim().process());
    }
}
