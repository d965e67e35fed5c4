package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Mending;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.rules.VolumeTable;

/** Ends or finishes a volume's request that was lost. */
record VolumeTreatment(Duration maxIntentAge) implements Treatment {
    static final String AVAILABLE = "available";
    static final String IN_USE = "in-use";
    private static final String ERROR = "error";

    /** Cinder's times are no more exact than this, once they are put on Tiercel's clock. */
    private static final Duration SKEW = Duration.ofSeconds(2);

    /** A cinder-volume that starts takes up the creates and deletes that it had begun. */
    private static final Duration CLEAN_UP = Duration.ofSeconds(30);

    @Override
    public boolean treats(Finding finding) {
        return finding.operation() != null && finding.operation().isOfVolume();
    }

    @Override
    public Plan plan(Finding finding, Sight sight) {
        var delay = delay(finding, sight);
        if (delay.isPresent()) {
            return new NotNow(delay.get());
        }
        Plan plan = decide(finding, sight.dossier());
        if (!(plan instanceof Mend mend)) {
            return plan;
        }
        Mending mending = mend.mending();
        var doubts = new ArrayList<>(mending.doubts());
        if (finding.reason() == Reason.OVERDUE) {
            doubts.add("the request is only slow, and may still be carried out");
        }
        if (isBack(finding, sight.dossier())) {
            doubts.add("its cinder-volume is up again, and may be ending the request itself");
        }
        if (mending.kind() != RepairKind.FAIL_VOLUME && isOld(finding, sight)) {
            doubts.add("the request is older than " + Words.of(maxIntentAge));
        }
        if (changedAt(sight.dossier())
                .filter(finding.openedAt().plus(SKEW)::isBefore)
                .isPresent()) {
            doubts.add("the volume has changed since the finding opened");
        }
        return new Mend(new Mending(mending.kind(), mending.summary(), mending.fixes(), doubts));
    }

    private Optional<String> delay(Finding finding, Sight sight) {
        Operation operation = requireNonNull(finding.operation());
        if (isDown(sight.dossier())) {
            return Optional.of("its cinder-volume is down, and may end the request when it starts");
        }
        return switch (finding.reason()) {
            case NEVER_RECEIVED -> Optional.empty();
            case OWNER_RESTARTED ->
                Optional.of("its cinder-volume has just started, and may end the request")
                        .filter(why -> operation == Operation.DELETE_VOLUME
                                && sight.now().isBefore(finding.openedAt().plus(CLEAN_UP)));
            case OVERDUE -> Optional.of("it is only slow").filter(why -> !isOld(finding, sight));
            default ->
                Optional.of("its owner is down, and may end the request when it starts")
                        .filter(why -> !isBack(finding, sight.dossier()));
        };
    }

    /** Nothing tells one process of a cinder-volume from the next, so its finding may outlast its restart. */
    private static boolean isBack(Finding finding, Dossier dossier) {
        VolumeService service = dossier.volumeService();
        return finding.reason() == Reason.OWNER_DOWN
                && service != null
                && service.up()
                && (service.binary() + ":" + service.host()).equals(finding.owner());
    }

    static boolean isDown(Dossier dossier) {
        return dossier.volumeService() != null && !dossier.volumeService().up();
    }

    private boolean isOld(Finding finding, Sight sight) {
        // A cast that waited in the tap while Tiercel was away is older than it looks, which only Nova records.
        if (sight.dossier().attachedTo().stream()
                .flatMap(side -> side.actions().stream())
                .anyMatch(action -> action.requestId().equals(finding.requestId())
                        && action.startedAt().plus(maxIntentAge).isBefore(sight.now()))) {
            return true;
        }
        String asked = finding.details().get("asked_at");
        return asked == null
                ? finding.reason() != Reason.OVERDUE
                        || finding.openedAt().plus(maxIntentAge).isBefore(sight.now())
                : Instant.parse(asked).plus(maxIntentAge).isBefore(sight.now());
    }

    private static Plan decide(Finding finding, Dossier dossier) {
        String status = status(dossier);
        Volume volume = dossier.volume();
        Operation operation = requireNonNull(finding.operation());
        // A volume that several servers share is in use while one more attaches it.
        boolean shared = operation == Operation.ATTACH_VOLUME && status.equals(IN_USE);
        if (!shared && !VolumeTable.of(operation).statuses().contains(status)) {
            return new NotNow("the request is over: it is " + status);
        }
        if (volume == null || operation == Operation.SNAPSHOT_VOLUME) {
            return operation == Operation.SNAPSHOT_VOLUME
                    ? fail(Fix.of(Act.FAIL_SNAPSHOT, finding.subject().id()))
                    : new NotNow("only a person can mend it");
        }
        return switch (operation) {
            case CREATE_VOLUME -> fail(reset(volume, ERROR));
            case DELETE_VOLUME -> delete(finding, volume, dossier);
            case EXTEND_VOLUME -> extend(finding, volume, dossier);
            case ATTACH_VOLUME -> AttachmentRepairs.ofAttach(finding, volume, dossier);
            case DETACH_VOLUME -> AttachmentRepairs.ofDetach(finding, volume, dossier);
            default -> new NotNow("only a person can mend it");
        };
    }

    private static Plan fail(Fix fix) {
        return new Mend(new Mending(
                RepairKind.FAIL_VOLUME, "set it to error, so that its owner can delete it", List.of(fix), List.of()));
    }

    /** Cinder's force-delete would do without the reset, but also passes over checks that protect the data. */
    private static Plan delete(Finding finding, Volume volume, Dossier dossier) {
        if (!dossier.attachments().isEmpty()) {
            return new Leave(RepairKind.FINISH_VOLUME_DELETE, "it has an attachment, so a guest may be using it");
        }
        var doubts = new ArrayList<String>();
        if (!volume.projectId().equals(finding.details().get("asked_by"))) {
            doubts.add("the project that owns the volume is not known to have asked for the delete");
        }
        if (finding.reason() == Reason.OWNER_RESTARTED) {
            doubts.add("its cinder-volume may have taken the delete up again at its start");
        }
        boolean cascade = finding.details().containsKey("cascade");
        if (cascade) {
            doubts.add("its snapshots go with it, even one that someone has since reset in order to keep it");
        }
        return new Mend(new Mending(
                RepairKind.FINISH_VOLUME_DELETE,
                "set it to error, and delete it again",
                List.of(reset(volume, ERROR), Fix.of(cascade ? Act.PURGE_VOLUME : Act.DELETE_VOLUME, volume.id())),
                doubts));
    }

    private static Plan extend(Finding finding, Volume volume, Dossier dossier) {
        RepairKind kind = RepairKind.FINISH_VOLUME_EXTEND;
        int size = newSize(finding);
        if (size <= volume.size()) {
            return new Leave(kind, "Tiercel did not see which size was asked for");
        }
        if (finding.reason() == Reason.OVERDUE) {
            return new Leave(kind, "the extend is only slow, and a second one would be charged to the quota twice");
        }
        if (!dossier.attachments().stream().allMatch(AttachmentRepairs::isAttached)) {
            return new Leave(kind, "one of its attachments is unfinished, so its true status is not known");
        }
        boolean inUse = !dossier.attachments().isEmpty();
        var doubts = new ArrayList<String>();
        if (inUse) {
            doubts.add("the volume is in use, and not every backend can extend it so");
        }
        if (finding.reason() != Reason.NEVER_RECEIVED) {
            doubts.add("the backend may have extended it already, and may refuse to do so again");
        }
        return new Mend(new Mending(
                kind,
                "reset it, and extend it to %d GiB again; the lost request's %d GiB of quota stay reserved until they expire"
                        .formatted(size, size - volume.size()),
                List.of(
                        reset(volume, inUse ? IN_USE : AVAILABLE),
                        new Fix(Act.EXTEND_VOLUME, volume.id(), "{\"os-extend\": {\"new_size\": " + size + "}}")),
                doubts));
    }

    private static int newSize(Finding finding) {
        String size = finding.details().getOrDefault("new_size", "");
        return size.matches("[0-9]{1,9}") ? Integer.parseInt(size) : 0;
    }

    /** It names no {@code attach_status}: with one, Cinder would drop attachments behind Nova's back. */
    static Fix reset(Volume volume, String status) {
        return new Fix(Act.RESET_VOLUME, volume.id(), "{\"os-reset_status\": {\"status\": \"" + status + "\"}}");
    }

    /** Every second call follows a reset. */
    @Override
    public Plan resume(Entry entry, int index, Sight sight) {
        Dossier dossier = sight.dossier();
        Fix next = entry.chore().fixes().get(index);
        boolean untouched = isAsReset(entry, dossier)
                && switch (next.act()) {
                    case DELETE_VOLUME, PURGE_VOLUME -> dossier.attachments().isEmpty();
                    case EXTEND_VOLUME -> !hasGrown(entry, dossier);
                    default -> AttachmentRepairs.isStillToDetach(entry.finding(), dossier);
                };
        if (!untouched) {
            return new NotNow("someone else has acted since the reset: it is " + status(dossier));
        }
        if (isDown(dossier)) {
            return new NotNow("its cinder-volume has gone down since the reset");
        }
        var doubts = new ArrayList<String>();
        // An owner who sees the volume at rest for long may have come to rely on it.
        if (requireNonNull(entry.call(0).sentAt()).plus(CLEAN_UP).isBefore(sight.now())) {
            doubts.add("the reset was more than " + Words.of(CLEAN_UP) + " ago");
        }
        if (next.act() == Act.DETACH_VOLUME) {
            AttachmentRepairs.lock(entry.finding(), dossier).ifPresent(doubts::add);
        }
        return new Mend(new Mending(entry.repair().kind(), entry.repair().summary(), List.of(next), doubts));
    }

    private static boolean isAsReset(Entry entry, Dossier dossier) {
        Volume volume = dossier.volume();
        return volume != null
                && reset(volume, volume.status()).equals(entry.chore().fixes().get(0));
    }

    private static boolean hasGrown(Entry entry, Dossier dossier) {
        return dossier.volume() != null && dossier.volume().size() >= newSize(entry.finding());
    }

    @Override
    public boolean shows(Entry entry, int index, Sight sight) {
        Dossier dossier = sight.dossier();
        Fix fix = entry.chore().fixes().get(index);
        return switch (fix.act()) {
            case RESET_VOLUME -> dossier.volume() == null || isAsReset(entry, dossier);
            case FAIL_SNAPSHOT -> !status(dossier).equals("creating");
            case DELETE_ATTACHMENT ->
                dossier.attachments().stream().noneMatch(one -> one.id().equals(fix.id()));
            case EXTEND_VOLUME -> !isAsReset(entry, dossier) || hasGrown(entry, dossier);
            case DETACH_VOLUME ->
                !isAsReset(entry, dossier) || !AttachmentRepairs.isStillToDetach(entry.finding(), dossier);
            default -> !isAsReset(entry, dossier);
        };
    }

    @Override
    public Optional<Verdict> outcome(Entry entry, Sight sight) {
        Dossier dossier = sight.dossier();
        String status = status(dossier);
        int last = entry.acts().size() - 1;
        Fix fix = entry.chore().fixes().get(last);
        if (status.startsWith("error_")) {
            return Optional.of(Verdict.failed("Cinder could not carry it out: it is " + status));
        }
        boolean reached = switch (fix.act()) {
            case DELETE_VOLUME, PURGE_VOLUME -> dossier.volume() == null;
            case EXTEND_VOLUME -> hasGrown(entry, dossier);
            case DETACH_VOLUME ->
                dossier.attachments().stream().noneMatch(one -> Objects.equals(one.serverId(), fix.parentId()));
            default -> shows(entry, last, sight);
        };
        return reached ? Optional.of(Verdict.verified("it is " + status)) : Optional.empty();
    }

    private static String status(Dossier dossier) {
        return (isOfSnapshot(dossier)
                        ? Optional.ofNullable(dossier.volumeSnapshot()).map(VolumeSnapshot::status)
                        : Optional.ofNullable(dossier.volume()).map(Volume::status))
                .orElse("gone");
    }

    private static Optional<Instant> changedAt(Dossier dossier) {
        return isOfSnapshot(dossier)
                ? Optional.ofNullable(dossier.volumeSnapshot()).map(VolumeSnapshot::updatedAt)
                : Optional.ofNullable(dossier.volume()).map(Volume::updatedAt);
    }

    /** A snapshot's dossier holds its volume too, whose status says nothing of the snapshot. */
    private static boolean isOfSnapshot(Dossier dossier) {
        return dossier.subject().type() == Subject.Type.VOLUME_SNAPSHOT;
    }
}
