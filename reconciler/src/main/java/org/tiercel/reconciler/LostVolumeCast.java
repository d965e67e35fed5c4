package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.repair.Casts;
import org.tiercel.rules.Reruns;
import org.tiercel.rules.VolumeTable;

/** What Nova and Cinder say about publishing the cast of an attach or a detach again. Pure. */
record LostVolumeCast(Finding finding) {
    static Optional<LostVolumeCast> of(Finding finding) {
        Operation operation = finding.operation();
        boolean toCompute = operation != null
                && operation.isOfVolume()
                && VolumeTable.of(operation).isOfCompute();
        return Optional.of(new LostVolumeCast(finding))
                .filter(lost -> toCompute && finding.details().containsKey("server_id"))
                .filter(lost -> finding.reason() == Finding.Reason.NEVER_RECEIVED
                        || (LostCast.isInterrupted(finding) && Reruns.allows(lost.method())));
    }

    private String method() {
        return VolumeTable.of(requireNonNull(finding.operation())).cast();
    }

    private String serverId() {
        return requireNonNull(finding.details().get("server_id"));
    }

    private boolean attaches() {
        return finding.operation() == Operation.ATTACH_VOLUME;
    }

    Optional<Casts.Kept> among(Casts casts) {
        return casts.latest(serverId())
                .filter(cast -> cast.requestId().equals(finding.requestId())
                        && cast.receiver().id().equals(finding.owner())
                        && cast.method().equals(method()));
    }

    /** Empty only where all is just as the API left it when it sent the cast. */
    Optional<String> objection(Dossier dossier, Instant oldestIntent) {
        Snapshot snapshot = side(dossier).map(ServerVolumes::snapshot).orElse(null);
        if (snapshot == null || !isListed(dossier) || !isPrepared(dossier)) {
            return Optional.of("the server, the volume or its attachment has changed");
        }
        Server server = snapshot.server();
        ServerAction action = snapshot.action();
        if (action == null
                || !action.requestId().equals(finding.requestId())
                || AttachmentRepairs.isBusyOrShelved(server)) {
            return Optional.of("another request has been made of the server");
        }
        if (action.steps().size() != LostCast.earlierRuns(finding)
                || action.steps().stream().anyMatch(ServerAction.Step::finished)) {
            return Optional.of("its receiver has begun the request");
        }
        // The compute would take the disk from the guest, or give the attach up, and could not tell Cinder.
        if (VolumeTreatment.isDown(dossier)) {
            return Optional.of("its cinder-volume is down");
        }
        if (server.locked()) {
            return Optional.of("the server is locked");
        }
        if (action.startedAt().isBefore(oldestIntent)) {
            return Optional.of("the request is too old");
        }
        return Look.computeOf(finding).equals(Optional.ofNullable(server.host()))
                ? Optional.empty()
                : Optional.of("the server is now on " + server.host());
    }

    private boolean isPrepared(Dossier dossier) {
        Volume volume = dossier.volume();
        List<Attachment> own = attachments(dossier);
        if (volume == null || own.size() != 1) {
            return false;
        }
        Attachment attachment = own.get(0);
        return attaches()
                ? attachment.status().equals("reserved")
                        && attachment.id().equals(finding.details().get("attachment_id"))
                : AttachmentRepairs.isAttached(attachment) && volume.status().equals("detaching");
    }

    boolean wasReceived(Dossier dossier) {
        return steps(dossier).size() > LostCast.earlierRuns(finding);
    }

    /** Empty until the compute's handler has returned. */
    Optional<Verdict> outcome(Dossier dossier) {
        var steps = steps(dossier);
        if (side(dossier).map(ServerVolumes::snapshot).isEmpty()
                && !attachments(dossier).isEmpty()) {
            return Optional.of(Verdict.skipped("the cast was published, and the server is gone"));
        }
        // Cinder's dossier has the server's actions only for as long as an attachment names it.
        if (attachments(dossier).isEmpty()) {
            return Optional.of(
                    attaches()
                            ? Verdict.failed("the cast was published, but the volume is not attached")
                            : Verdict.verified("the volume is detached"));
        }
        // The handler is the action's only one, and all its runs end in one event.
        if (steps.stream().noneMatch(ServerAction.Step::finished)) {
            return Optional.empty();
        }
        if (steps.stream().anyMatch(ServerAction.Step::failed)) {
            return Optional.of(Verdict.failed("the cast was received, but the request failed"));
        }
        return attaches() && isListed(dossier) && attachments(dossier).stream().allMatch(AttachmentRepairs::isAttached)
                ? Optional.of(Verdict.verified("the volume is attached"))
                : Optional.empty();
    }

    private List<ServerAction.Step> steps(Dossier dossier) {
        return side(dossier).stream()
                .flatMap(side -> side.actions().stream())
                .filter(action -> action.requestId().equals(finding.requestId()))
                .flatMap(action -> action.steps().stream())
                .toList();
    }

    private boolean isListed(Dossier dossier) {
        return side(dossier)
                .filter(side -> side.volumeIds().contains(finding.subject().id()))
                .isPresent();
    }

    private Optional<ServerVolumes> side(Dossier dossier) {
        return AttachmentRepairs.side(finding, dossier);
    }

    private List<Attachment> attachments(Dossier dossier) {
        return AttachmentRepairs.attachments(finding, dossier);
    }
}
