package org.tiercel.reconciler;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Mending;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.reconciler.Treatment.Leave;
import org.tiercel.reconciler.Treatment.Mend;
import org.tiercel.reconciler.Treatment.NotNow;
import org.tiercel.reconciler.Treatment.Plan;

/** What is safe after a lost attach or detach. Only Nova may take a disk from a guest. Pure. */
final class AttachmentRepairs {
    private static final RepairKind KIND = RepairKind.RELEASE_ATTACHMENT;

    private AttachmentRepairs() {}

    /** An attachment that is only reserved has no connection, so no guest has the disk, and no service token is needed. */
    static Plan ofAttach(Finding finding, Volume volume, Dossier dossier) {
        var side = side(finding, dossier);
        var attachments = attachments(finding, dossier);
        if (side.isEmpty() || attachments.stream().allMatch(AttachmentRepairs::isAttached)) {
            return new NotNow("the request is over: it is " + volume.status());
        }
        if (attachments.size() > 1) {
            return new Leave(KIND, "the server has several attachments of it, as during a move");
        }
        Attachment attachment = attachments.get(0);
        if (!attachment.id().equals(finding.details().getOrDefault("attachment_id", attachment.id()))
                || !isLatest(finding, side.get())) {
            return new NotNow("another request has been made of the server");
        }
        if (!attachment.status().equals("reserved")) {
            return new Leave(KIND, "its compute has been given a connection, so the guest may have the disk");
        }
        if (finding.reason() == Reason.OVERDUE) {
            return new Leave(KIND, "the attach is only slow, and its compute may yet carry it out");
        }
        var server = server(side.get());
        if (server.filter(AttachmentRepairs::isBusyOrShelved).isPresent()) {
            return new NotNow("the server is " + server.get().describe());
        }
        var doubts = new ArrayList<String>();
        if (side.get().volumeIds().contains(volume.id())) {
            doubts.add("Nova will go on listing the volume for the server, which no API can undo");
        }
        return new Mend(new Mending(
                KIND,
                "delete the unused reservation, so that the volume is free again",
                List.of(Fix.of(Act.DELETE_ATTACHMENT, attachment.id())),
                doubts));
    }

    /** Nova refuses to detach a volume that is not in use, so the status is first put back. */
    static Plan ofDetach(Finding finding, Volume volume, Dossier dossier) {
        var side = side(finding, dossier);
        if (finding.reason() == Reason.OVERDUE) {
            return new Leave(KIND, "the detach is only slow, and the guest may be about to give the disk up");
        }
        if (side.isEmpty() || !side.get().volumeIds().contains(volume.id())) {
            return new Leave(KIND, "Nova no longer lists the volume for the server, so it cannot be asked again");
        }
        if (!isStillToDetach(finding, dossier)) {
            return new NotNow("the server is busy, or its attachments have changed");
        }
        var doubts = new ArrayList<String>();
        if (finding.reason() != Reason.NEVER_RECEIVED || wasBegun(finding, side.get())) {
            doubts.add("its compute had begun the detach, and may have done a part of it");
        }
        lock(finding, dossier).ifPresent(doubts::add);
        return new Mend(new Mending(
                KIND,
                "set it back to in-use, and ask Nova to detach it again",
                List.of(
                        VolumeTreatment.reset(volume, VolumeTreatment.IN_USE),
                        Fix.of(Act.DETACH_VOLUME, volume.id()).under(side.get().serverId())),
                doubts));
    }

    /** Nova lets an administrator past a lock, so Tiercel must heed it itself. */
    static Optional<String> lock(Finding finding, Dossier dossier) {
        return side(finding, dossier)
                .flatMap(AttachmentRepairs::server)
                .filter(Server::locked)
                .map(server -> "the server is locked");
    }

    static boolean isStillToDetach(Finding finding, Dossier dossier) {
        var attachments = attachments(finding, dossier);
        return attachments.size() == 1
                && isAttached(attachments.get(0))
                && side(finding, dossier)
                        .filter(side ->
                                side.volumeIds().contains(finding.subject().id()) && isLatest(finding, side))
                        .flatMap(AttachmentRepairs::server)
                        .filter(server -> !isBusyOrShelved(server))
                        .isPresent();
    }

    static boolean isAttached(Attachment attachment) {
        return attachment.status().equals("attached");
    }

    /** A shelved server's volumes are meant to be only reserved. */
    static boolean isBusyOrShelved(Server server) {
        return server.taskState() != null || server.vmState().startsWith("shelved");
    }

    /** Nova's actions do not name their volume, so any later one may be of this volume. */
    private static boolean isLatest(Finding finding, ServerVolumes side) {
        return side.actions().stream()
                .noneMatch(action -> !action.requestId().equals(finding.requestId())
                        && action.startedAt().isAfter(finding.openedAt()));
    }

    private static boolean wasBegun(Finding finding, ServerVolumes side) {
        return side.actions().stream()
                .anyMatch(action -> action.requestId().equals(finding.requestId())
                        && !action.steps().isEmpty());
    }

    private static Optional<Server> server(ServerVolumes side) {
        return Optional.ofNullable(side.snapshot()).map(Snapshot::server);
    }

    static Optional<ServerVolumes> side(Finding finding, Dossier dossier) {
        return dossier.attachedTo().stream()
                .filter(side -> side.serverId().equals(finding.details().get("server_id")))
                .findFirst();
    }

    static List<Attachment> attachments(Finding finding, Dossier dossier) {
        String serverId = finding.details().get("server_id");
        return dossier.attachments().stream()
                .filter(one -> serverId != null && serverId.equals(one.serverId()))
                .toList();
    }
}
