package org.tiercel.rules.audit;

import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.repair.RepairKind;

/** An attachment that Cinder has and Nova has not. */
final class AttachmentRules {
    private AttachmentRules() {}

    static Optional<Flaw> judge(Facts facts) {
        Volume volume = facts.dossier().volume();
        for (Attachment attachment : facts.dossier().attachments()) {
            String serverId = attachment.serverId();
            // One that names no server is Glance's, a backup's, or that of a host outside Nova.
            if (attachment.id().equals(facts.id())
                    && serverId != null
                    && volume != null
                    && VolumeRules.isPlain(volume)) {
                boolean settled = facts.isOlder(volume.updatedAt(), Facts.SETTLED)
                        && (attachment.attachedAt() == null || facts.isOlder(attachment.attachedAt(), Facts.SETTLED));
                if (facts.server() == null && (settled || facts.isForgottenBy(serverId))) {
                    return isNovas(facts, attachment, serverId)
                            ? orphaned(facts, attachment, volume, serverId)
                            : Optional.empty();
                }
                return facts.idleServer()
                        .filter(server -> settled
                                && VolumeRules.idleSide(facts, serverId)
                                        .filter(side -> !side.volumeIds().contains(volume.id()))
                                        .isPresent())
                        .flatMap(server -> disputed(facts, attachment, volume, server));
            }
        }
        return Optional.empty();
    }

    /** Bare metal and containers put ids of their own where Nova puts a server's, but connect from other hosts. Ironic names no host at all. */
    private static boolean isNovas(Facts facts, Attachment attachment, String serverId) {
        return facts.wasNovas(serverId)
                || (attachment.host() == null && !attachment.status().equals("attached"))
                || facts.dossier().computes().stream()
                        .anyMatch(compute -> compute.host().equals(attachment.host()));
    }

    private static Optional<Flaw> orphaned(Facts facts, Attachment attachment, Volume volume, String serverId) {
        Draft draft = new Draft(
                        facts,
                        Finding.Reason.ATTACHMENT_ORPHANED,
                        "Volume %s is held by a server that is gone"
                                .formatted(Subjects.of(volume).name()),
                        "Server %s no longer exists, but its attachment was left, so the volume cannot be used or deleted"
                                .formatted(serverId))
                .aboutGone(serverId);
        return release(draft, attachment, volume)
                .doubtIf(
                        !facts.isForgottenBy(serverId),
                        "Tiercel did not see Nova make this attachment and delete its server")
                .doubtIf(
                        !facts.seen().guestOn().isEmpty(),
                        "The server's guest still runs, and may be writing to the volume")
                .doubtIf(
                        wasConnected(attachment),
                        "A compute connected to it, and a server that was deleted while its compute was down runs on")
                .advise("Delete the attachment. The volume and its data stay.");
    }

    private static Optional<Flaw> disputed(Facts facts, Attachment attachment, Volume volume, Server server) {
        String name = Subjects.of(server).name();
        Draft draft = new Draft(
                        facts,
                        Finding.Reason.ATTACHMENT_DISPUTED,
                        "Volume %s is held for %s, which does not have it"
                                .formatted(Subjects.of(volume).name(), name),
                        "Cinder has an attachment of which Nova knows nothing, and no attach or detach is under way")
                .about(server)
                .read("Nova does not list the volume among those of " + name);
        return release(draft, attachment, volume)
                .doubtIf(wasConnected(attachment), "The guest may still have the disk, whatever Nova says")
                .doubtIf(
                        !wasConnected(attachment) && !facts.isForgottenBy(server.id()),
                        "Tiercel did not see Nova make this attachment for an attach that failed")
                .advise(
                        wasConnected(attachment)
                                ? "See that the guest does not have the disk, then delete the attachment. Newer releases of Cinder ask for a service token for that."
                                : "Delete the attachment. No host was ever connected through it.");
    }

    private static boolean wasConnected(Attachment attachment) {
        return attachment.host() != null || !attachment.status().equals("reserved");
    }

    private static Draft release(Draft draft, Attachment attachment, Volume volume) {
        return draft.project(volume.projectId())
                .detail("volume_id", volume.id())
                .detail("attachment_id", attachment.id())
                .read("Cinder shows volume %s as %s, and attachment %s as %s"
                        .formatted(volume.id(), volume.status(), attachment.id(), attachment.status()))
                .command("openstack --os-volume-api-version 3.27 volume attachment delete {}", attachment.id())
                .mend(
                        RepairKind.RELEASE_ATTACHMENT,
                        "Delete attachment %s of volume %s"
                                .formatted(attachment.id(), Subjects.of(volume).name()),
                        Fix.of(Act.DELETE_ATTACHMENT, attachment.id()));
    }
}
