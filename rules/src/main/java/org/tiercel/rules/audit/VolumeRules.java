package org.tiercel.rules.audit;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;

/** A volume that was left half attached, or that Nova has and Cinder does not know it to have. */
final class VolumeRules {
    private static final Set<String> HALF_WAY = Set.of("reserved", "attaching", "detaching");

    /** An attach or detach whose end Nova never recorded counts as under way for this long. */
    private static final Duration LONGEST_ATTACH = Duration.ofMinutes(15);

    /** A compute records its start at once. One that has not listened for so long, Nova calls down. */
    private static final Duration LONGEST_HANDOVER = Duration.ofSeconds(90);

    /** A swap copies the whole volume. */
    private static final Duration LONGEST_SWAP = Duration.ofDays(1);

    /** Cinder's older calls reserve a volume first, and record the attachment only once it is connected. */
    private static final Duration LONGEST_RESERVATION = Duration.ofMinutes(2);

    private VolumeRules() {}

    static boolean isHalfWay(Volume volume) {
        return HALF_WAY.contains(volume.status());
    }

    /** Not being copied, moved or changed by Cinder itself. */
    static boolean isPlain(Volume volume) {
        return isHalfWay(volume) || volume.status().matches("available|in-use|error.*");
    }

    /** Nova's side, where the server is at rest on a host that is up, with no attach or detach under way. */
    static Optional<ServerVolumes> idleSide(Facts facts, String serverId) {
        return facts.dossier().attachedTo().stream()
                .filter(side -> side.serverId().equals(serverId) && isIdle(facts, side.snapshot()))
                // The fault that failed an attach may also keep Nova from recording its end.
                .filter(side -> side.actions().stream()
                        .allMatch(action -> isOver(facts, action)
                                || (facts.isForgottenBy(serverId)
                                        && action.name().equals("attach_volume"))))
                .findFirst();
    }

    private static boolean isIdle(Facts facts, @Nullable Snapshot snapshot) {
        return snapshot != null
                && Facts.isAtRest(snapshot.server())
                && snapshot.server().host() != null
                && !facts.isDown(snapshot.server().host())
                && (snapshot.action() == null || facts.isOlder(snapshot.action().startedAt(), Facts.SETTLED));
    }

    private static boolean isOver(Facts facts, ServerAction action) {
        boolean swap = action.name().equals("swap_volume");
        if (action.steps().isEmpty() && !swap) {
            return facts.isOlder(action.startedAt(), LONGEST_HANDOVER);
        }
        boolean ended = !action.steps().isEmpty() && action.steps().stream().allMatch(ServerAction.Step::finished);
        Duration longest = swap ? LONGEST_SWAP : LONGEST_ATTACH;
        return facts.isOlder(action.startedAt(), ended ? Facts.SETTLED : longest);
    }

    static Optional<Flaw> judge(Facts facts) {
        Volume volume = facts.dossier().volume();
        List<Attachment> attachments = facts.dossier().attachments();
        if (volume == null
                || !isHalfWay(volume)
                || !facts.isOlder(volume.updatedAt(), attachments.isEmpty() ? LONGEST_RESERVATION : Facts.SETTLED)) {
            return Optional.empty();
        }
        // An attachment that Nova does not have is a finding of its own.
        for (Attachment attachment : attachments) {
            if (attachment.serverId() == null
                    || idleSide(facts, attachment.serverId())
                            .filter(side -> side.volumeIds().contains(volume.id()))
                            .isEmpty()) {
                return Optional.empty();
            }
        }
        Draft draft = new Draft(
                        facts,
                        Finding.Reason.ATTACHMENT_DISPUTED,
                        "Volume %s was left %s".formatted(Subjects.of(volume).name(), volume.status()),
                        attachments.isEmpty()
                                ? "It has no attachment, so no request will change its status"
                                : "Nova lists it as attached, and has no attach or detach under way")
                .project(volume.projectId())
                .detail("volume_id", volume.id())
                .saw(
                        volume.updatedAt(),
                        Evidence.Source.API,
                        "Cinder last changed the volume, which is %s and has %s"
                                .formatted(volume.status(), Words.count(attachments.size(), "attachment")));
        if (attachments.isEmpty()) {
            return draft.command("openstack volume set --state available --detached {}", volume.id())
                    .advise("If no host is connected to the volume, make it available again.");
        }
        Attachment attachment = attachments.stream()
                .filter(one -> !one.status().equals("attached"))
                .findFirst()
                .orElse(attachments.get(0));
        String serverId = String.valueOf(attachment.serverId());
        draft.detail("server_id", serverId).read("Nova lists the volume among those of server " + serverId);
        // Nova's detach fails on a record with no connection. A move that failed also leaves reservations, of volumes
        // in use.
        boolean afterAttach = idleSide(facts, serverId)
                .map(ServerVolumes::snapshot)
                .map(Snapshot::action)
                .filter(action -> action.name().equals("attach_volume"))
                .isPresent();
        if (attachment.status().equals("reserved") && afterAttach) {
            return draft.command("openstack --os-volume-api-version 3.27 volume attachment delete {}", attachment.id())
                    .advise(
                            "No compute has connected to it, so Nova cannot detach it. Delete the reservation. Nova goes on listing the volume, which no API undoes.");
        }
        return draft.command("openstack volume set --state in-use --attached {}", volume.id())
                .command("openstack server remove volume {} {}  # unless the guest is using it", serverId, volume.id())
                .advise("Call the volume in use, so that Nova will detach it, and attach it again if it is wanted.");
    }

    static Optional<Flaw> judgeServer(Facts facts) {
        return facts.idleServer()
                .flatMap(server -> idleSide(facts, server.id()).stream()
                        .flatMap(side -> side.volumeIds().stream())
                        .filter(id -> facts.dossier().attachments().stream()
                                .noneMatch(one -> one.volumeId().equals(id)))
                        .min(Comparator.naturalOrder())
                        .flatMap(id -> onlyInNova(facts, server, id)));
    }

    private static Optional<Flaw> onlyInNova(Facts facts, Server server, String volumeId) {
        return new Draft(
                        facts,
                        Finding.Reason.ATTACHMENT_DISPUTED,
                        "%s has a volume that Cinder does not know it to have"
                                .formatted(Subjects.of(server).name()),
                        "Nova lists volume %s as attached, but Cinder has no such attachment, and may give the volume to another server"
                                .formatted(volumeId))
                .about(server)
                .detail("volume_id", volumeId)
                .read("Nova lists volume %s among the server's".formatted(volumeId))
                .read("Cinder shows no attachment of that volume to the server")
                .command("openstack volume show {}", volumeId)
                .command("nova-manage volume_attachment get_connector --json > connector.json  # on the server's host")
                .command("openstack server stop {}", server.id())
                .command("nova-manage volume_attachment refresh {} {} connector.json", server.id(), volumeId)
                .advise(
                        "If no other server has the volume, have nova-manage make the attachment again, while the server is stopped.");
    }
}
