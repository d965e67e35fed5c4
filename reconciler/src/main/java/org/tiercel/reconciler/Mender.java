package org.tiercel.reconciler;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Mending;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.spy.Outcome;
import org.tiercel.reconciler.Treatment.Sight;

/** Carries out a {@link Treatment}: it examines before every call, and makes only the calls that were proposed. */
final class Mender implements Remedy {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(400);
    private static final Duration VERIFY_WITHIN = Duration.ofMinutes(5);
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(130);

    /** A repair that is better than the treatment's own, where it is possible. */
    interface Alternative {
        Alternative NONE = (ordinary, finding, dossier, attempt) -> Optional.empty();

        /** @param attempt how many repairs the finding has had */
        Optional<Entry> inPlaceOf(Treatment.Plan ordinary, Finding finding, Dossier dossier, int attempt);
    }

    private final String name;
    private final Treatment treatment;
    private final Alternative alternative;
    private final Examiner examiner;
    private final Surroundings around;
    private final LongSupplier epoch;
    private final Agenda agenda = new Agenda();

    /** @param name of its one lane, which bounds its use of the APIs */
    Mender(
            String name,
            Treatment treatment,
            Alternative alternative,
            Examiner examiner,
            Surroundings around,
            LongSupplier epoch) {
        this.name = name;
        this.treatment = treatment;
        this.alternative = alternative;
        this.examiner = examiner;
        this.around = around;
        this.epoch = epoch;
    }

    @Override
    public List<Lead> leads(List<Finding> open, List<Entry> entries) {
        return agenda.next(open.stream().filter(treatment::treats).toList(), entries, around.now()).stream()
                .map(item -> new Lead(name, BETWEEN_LOOKS, () -> draft(item)))
                .toList();
    }

    private List<Entry> draft(Agenda.Item item) throws CloudException {
        Finding finding = item.finding();
        requireGuests();
        agenda.note(finding, around.now());
        Sight sight = look(finding);
        var plan = vetted(treatment.plan(finding, sight), finding, sight);
        var better = alternative.inPlaceOf(plan, finding, sight.dossier(), item.attempt());
        if (better.isPresent()) {
            return List.of(better.get());
        }
        String id = Ids.of("r", finding.id(), item.attempt());
        if (plan instanceof Treatment.Mend mend) {
            Mending mending = mend.mending();
            Target target = target(finding, mending.fixes(), sight);
            return List.of(new Draft(id, finding.id(), mending.kind(), finding.subject(), target, around.now())
                    .proposed(mending.summary(), calls(mending.fixes(), finding), mending.doubts())
                    .about(finding));
        }
        if (plan instanceof Treatment.Leave leave) {
            Target target = target(finding, List.of(), sight);
            return List.of(new Draft(id, finding.id(), leave.kind(), finding.subject(), target, around.now())
                    .skipped(leave.why())
                    .about(finding));
        }
        return List.of();
    }

    private void requireGuests() throws CloudException {
        if (!around.spies().knowsGuests()) {
            throw new CloudException(CloudException.Outcome.NOT_SENT, "the spies have not all listed their guests yet");
        }
    }

    private Sight look(Finding finding) throws CloudException {
        requireGuests();
        Dossier dossier = examiner.examine(finding.subject());
        var guests = new HashMap<>(around.spies().guests());
        if (finding.subject().type() != Subject.Type.GUEST) {
            // A guest is taken to be still using its room and its volumes while its spy is silent.
            String serverId = AuditTreatment.serverOf(finding);
            around.situation().openFindings().orElse(List.of()).stream()
                    .filter(open -> open.reason() == Finding.Reason.GUEST_ORPHANED
                            && open.subject().id().equals(serverId))
                    .forEach(open -> guests.putIfAbsent(open.details().getOrDefault("host", ""), Set.of(serverId)));
        }
        return new Sight(dossier, guests, around.now());
    }

    private Treatment.Plan vetted(Treatment.Plan plan, Finding finding, Sight sight) throws CloudException {
        return withCompute(GuestDoubts.addedTo(plan, finding, sight), finding, sight);
    }

    /** A compute that is down would lose the call, and Nova would delete a server whose guest runs on. */
    private Treatment.Plan withCompute(Treatment.Plan plan, Finding finding, Sight sight) throws CloudException {
        var host = computeOf(finding, sight);
        boolean needed = plan instanceof Treatment.Mend mend
                && host.isPresent()
                && mend.mending().fixes().stream()
                        .anyMatch(fix -> fix.act().service().equals("compute"));
        return needed
                        && around.cloud()
                                .compute(host.orElseThrow())
                                .filter(ComputeService::up)
                                .isEmpty()
                ? new Treatment.NotNow("its compute is down")
                : plan;
    }

    private static Optional<String> computeOf(Finding finding, Sight sight) {
        return sight.server().map(Server::host).or(() -> Look.computeOf(finding));
    }

    private static Target target(Finding finding, List<Fix> fixes, Sight sight) {
        var compute = computeOf(finding, sight)
                .or(() -> fixes.stream()
                        .filter(fix -> fix.act() == Act.END_GUEST)
                        .map(Chore::hostOf)
                        .findFirst());
        VolumeService service = sight.dossier().volumeService();
        return compute.isEmpty() && service != null
                ? Target.of(service.host(), new Chore(fixes, service.binary()))
                : Target.of(compute.orElse(""), new Chore(fixes, ServiceId.COMPUTE));
    }

    private static List<RepairRecord.Call> calls(List<Fix> fixes, Finding finding) {
        return fixes.stream()
                .map(fix -> Draft.call(
                        fix.act(),
                        fix.act() == Act.END_GUEST
                                ? Words.printable("spy %s end-guest %s"
                                        .formatted(
                                                Chore.hostOf(fix),
                                                finding.subject().id()))
                                : fix.describe()))
                .toList();
    }

    @Override
    public Optional<String> lapse(Entry entry, List<Finding> open, List<Entry> entries) {
        var finding = entry.findingAmong(open);
        if (finding.isEmpty()) {
            return Optional.of(Surroundings.RESOLVED);
        }
        boolean changed = finding.get().reason() != entry.finding().reason()
                || !Objects.equals(
                        finding.get().details().get(Seen.FORGOTTEN_BY),
                        entry.finding().details().get(Seen.FORGOTTEN_BY));
        return changed ? Optional.of(Agenda.OVERTAKEN + "its finding has other grounds") : Optional.empty();
    }

    @Override
    public String lane(Entry entry) {
        return name;
    }

    @Override
    public Verdict before(Entry entry, int index) throws CloudException {
        Finding finding = entry.finding();
        Sight sight = look(finding);
        var plan = vetted(
                index == 0 ? treatment.plan(finding, sight) : treatment.resume(entry, index, sight), finding, sight);
        String objection = "other calls are needed now";
        if (plan instanceof Treatment.Mend mend) {
            List<Fix> left = mend.mending().fixes();
            var calls = entry.repair().calls();
            if (entry.is(mend.mending().kind())
                    && requests(calls(left, finding)).equals(requests(calls.subList(index, calls.size())))) {
                return go(entry, index, mend.mending(), sight);
            }
        } else {
            objection = plan instanceof Treatment.Leave leave ? leave.why() : ((Treatment.NotNow) plan).why();
        }
        return index == 0
                ? Verdict.skipped(Agenda.OVERTAKEN + objection)
                : treatment.outcome(entry, sight).orElse(Verdict.failed(objection));
    }

    private static List<String> requests(List<RepairRecord.Call> calls) {
        return calls.stream().map(RepairRecord.Call::request).toList();
    }

    /** Neutron is told which revision was judged, and refuses the delete if someone has taken the port since. */
    private Verdict go(Entry entry, int index, Mending mending, Sight sight) {
        Fix fix = mending.fixes().get(0);
        if (fix.act() == Act.END_GUEST && epoch.getAsLong() == 0) {
            return around.waitFor("for the leader's epoch", VERIFY_WITHIN, entry.startedAt());
        }
        var fixes = new ArrayList<>(entry.chore().fixes());
        fixes.set(
                index,
                sight.dossier().ports().stream()
                        .filter(port ->
                                fix.act() == Act.DELETE_PORT && port.id().equals(fix.id()))
                        .findFirst()
                        .map(port -> fix.ifAt(port.revision()))
                        .orElse(fix));
        var chore = new Chore(fixes, entry.chore().layer());
        return new Verdict.Go(mending.doubts(), Target.of(entry.aim().host(), chore));
    }

    @Override
    public Verdict call(Entry entry, int index) throws CloudException, InterruptedException {
        Fix fix = entry.chore().fixes().get(index);
        if (fix.act() != Act.END_GUEST) {
            return new Verdict.Done(examiner.send(fix).orElse(null));
        }
        Outcome outcome = endGuest(Chore.hostOf(fix), entry.subjectId());
        String detail = Words.printable(Words.shorten(outcome.detail(), 300));
        return switch (outcome.result()) {
            case DONE -> Verdict.DONE;
            case REFUSED -> new Verdict.Refused(State.FAILED, "its spy refused: " + detail);
            case FAILED -> Verdict.failed("its spy could not end it: " + detail);
            default -> new Verdict.Wait("looks for the effect of an order: " + detail);
        };
    }

    private Outcome endGuest(String host, String serverId) throws InterruptedException {
        try {
            return around.spies()
                    .endGuest(host, serverId, epoch.getAsLong())
                    .get(ANSWER_WITHIN.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return new Outcome(Outcome.Result.UNKNOWN, Words.cause(e));
        }
    }

    /** The first copy may yet take effect, so only a call that is harmless twice is repeated unasked. */
    @Override
    public Verdict settle(Entry entry, int index) throws CloudException {
        if (treatment.shows(entry, index, look(entry.finding()))) {
            return Verdict.DONE;
        }
        String what = "for the effect of a call of unknown outcome";
        return switch (entry.call(index).act()) {
            case DELETE_PORT, DELETE_IMAGE, DELETE_ATTACHMENT, RELEASE_FLOATING_IP, END_GUEST ->
                around.repeatOr(entry, index, what);
            default ->
                entry.mayRepeat()
                        ? Verdict.AGAIN
                        : around.waitFor(
                                what, Runner.UNKNOWN_OUTCOME, entry.call(index).sentAt());
        };
    }

    @Override
    public Verdict verify(Entry entry) throws CloudException {
        Instant sentAt = entry.call(entry.acts().size() - 1).sentAt();
        return treatment
                .outcome(entry, look(entry.finding()))
                .orElseGet(() -> around.waitFor("for its calls to take effect", VERIFY_WITHIN, sentAt));
    }
}
