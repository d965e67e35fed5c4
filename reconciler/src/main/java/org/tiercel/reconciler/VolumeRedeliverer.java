package org.tiercel.reconciler;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.ServiceId;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord.State;

/**
 * Has the lost cast of an attach or a detach published again, at most once, and sees the request to its end. It looks
 * for no work itself: the volumes' {@link Mender} asks it first about each finding.
 */
record VolumeRedeliverer(Examiner examiner, Surroundings around, Policy policy) implements Remedy, Mender.Alternative {
    private static final Duration VERIFY_WITHIN = Duration.ofMinutes(5);

    @Override
    public Optional<Entry> inPlaceOf(Treatment.Plan ordinary, Finding finding, Dossier dossier, int attempt) {
        RepairMode mode = policy.mode(RepairKind.REDELIVER);
        boolean outrun = mode != RepairMode.AUTO
                && ordinary instanceof Treatment.Mend mend
                && mend.mending().doubts().isEmpty()
                && policy.mode(mend.mending().kind()) == RepairMode.AUTO;
        var lost = LostVolumeCast.of(finding).orElse(null);
        // A later attempt follows a redelivery that was given up.
        if (lost == null || attempt > 0 || mode == RepairMode.OFF || outrun) {
            return Optional.empty();
        }
        var cast = lost.among(casts());
        if (cast.isEmpty() || objection(lost, dossier).isPresent()) {
            return Optional.empty();
        }
        String host = Look.computeOf(finding).orElseThrow();
        var chore = new Chore(List.of(Fix.of(Act.REDELIVER, finding.subject().id())), ServiceId.COMPUTE);
        String call = Redeliverer.describe(cast.get());
        return Optional.of(new Draft(
                        Ids.of("r", finding.id(), attempt),
                        finding.id(),
                        RepairKind.REDELIVER,
                        finding.subject(),
                        Target.of(host, chore),
                        around.now())
                .proposed(Redeliverer.describe(finding), List.of(Draft.call(Act.REDELIVER, call)), List.of())
                .about(finding));
    }

    private Casts casts() {
        return around.situation().casts();
    }

    private Optional<String> objection(LostVolumeCast lost, Dossier dossier) {
        return lost.objection(dossier, around.now().minus(policy.maxIntentAge()));
    }

    private Dossier look(Entry entry) throws CloudException {
        return examiner.examine(entry.finding().subject());
    }

    @Override
    public List<Lead> leads(List<Finding> open, List<Entry> entries) {
        return List.of();
    }

    @Override
    public Optional<String> lapse(Entry entry, List<Finding> open, List<Entry> entries) {
        if (entry.findingAmong(open).isEmpty()) {
            return Optional.of(Surroundings.RESOLVED);
        }
        return new LostVolumeCast(entry.finding()).among(casts()).isEmpty()
                ? Optional.of(Casts.GONE)
                : Optional.empty();
    }

    @Override
    public String lane(Entry entry) {
        return "redelivery";
    }

    @Override
    public Verdict before(Entry entry, int index) throws CloudException {
        try {
            return lastObjection(entry).map(Verdict::skipped).orElse(Verdict.GO);
        } catch (CloudException e) {
            if (around.hasPassed(Redeliverer.UNSURE, entry.startedAt())) {
                return Verdict.skipped(e.getMessage());
            }
            throw e;
        }
    }

    /** The volume is read last, so that it is the freshest when the cast follows. */
    private Optional<String> lastObjection(Entry entry) throws CloudException {
        var lost = new LostVolumeCast(entry.finding());
        var cast = lost.among(casts());
        var objection = cast.isEmpty() ? Optional.of(Casts.GONE) : casts().objection(cast.get());
        if (objection.isEmpty()
                && around.cloud()
                        .compute(entry.aim().host())
                        .filter(ComputeService::up)
                        .isEmpty()) {
            objection = Optional.of("its compute is down");
        }
        return objection.isPresent() ? objection : objection(lost, look(entry));
    }

    @Override
    public Verdict call(Entry entry, int index) throws CloudException {
        try {
            casts().publish(new LostVolumeCast(entry.finding())
                    .among(casts())
                    .orElseThrow(() -> new CloudException(CloudException.Outcome.REFUSED, Casts.GONE)));
            return Verdict.DONE;
        } catch (CloudException e) {
            if (e.outcome() == CloudException.Outcome.UNKNOWN) {
                throw e;
            }
            return new Verdict.Refused(State.SKIPPED, e.getMessage());
        }
    }

    /** Whether or not the copy was sent, no other ever is. */
    @Override
    public Verdict settle(Entry entry, int index) {
        return Verdict.DONE;
    }

    @Override
    public Verdict verify(Entry entry) throws CloudException {
        var lost = new LostVolumeCast(entry.finding());
        Dossier dossier = look(entry);
        var sentAt = entry.call(0).sentAt();
        return lost.outcome(dossier)
                .orElseGet(() -> lost.wasReceived(dossier)
                        ? around.waitFor("for the request to end", VERIFY_WITHIN, sentAt)
                        : around.waitFor(
                                "for the copy's receipt; it is never sent again", Redeliverer.RECEIPT, sentAt));
    }
}
