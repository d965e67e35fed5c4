package org.tiercel.rules.audit;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.repair.RepairKind;

/** The image of a snapshot that nothing will ever upload. */
final class ImageRules {
    private static final Set<String> MAKES_AN_IMAGE = Set.of("createImage", "createBackup", "shelve");

    /** Nova makes the image and records the action in one call of its API. */
    private static final Duration SAME_CALL = Duration.ofMinutes(1);

    /** A user's copy of a snapshot names its server too, but is not left waiting for this long. */
    private static final Duration LONGEST_UPLOAD = Duration.ofDays(1);

    private ImageRules() {}

    static boolean waitsForData(Image image) {
        return image.status().equals("queued") || image.status().equals("saving");
    }

    static Optional<Flaw> judge(Facts facts) {
        Image image = facts.dossier().image();
        String serverId = image == null ? null : image.serverId();
        Server server = facts.server();
        if (image == null || serverId == null || !waitsForData(image) || (server != null && !Facts.isAtRest(server))) {
            return Optional.empty();
        }
        boolean forgotten = facts.isForgottenBy(serverId);
        if (!forgotten
                && !facts.isOlder(image.updatedAt(), isMadeByNova(facts, image) ? Facts.SETTLED : LONGEST_UPLOAD)) {
            return Optional.empty();
        }
        String name = Subjects.of(image).name();
        Draft draft = new Draft(
                facts,
                Finding.Reason.IMAGE_ABANDONED,
                "Image %s was left %s by a snapshot that died".formatted(name, image.status()),
                server == null
                        ? "Its server, %s, no longer exists".formatted(serverId)
                        : "%s is no longer taking a snapshot"
                                .formatted(Subjects.of(server).name()));
        return (server == null ? draft.aboutGone(serverId) : draft.about(server))
                .project(image.projectId())
                .detail("image_id", image.id())
                .saw(
                        image.updatedAt(),
                        Evidence.Source.API,
                        "Glance last changed the image, which is " + image.status())
                .command("openstack image delete {}", image.id())
                .mend(RepairKind.DELETE_IMAGE, "Delete image " + name, Fix.of(Act.DELETE_IMAGE, image.id()))
                .doubtIf(!forgotten, "Tiercel did not see the snapshot die, so its data may still be on the way")
                .advise("Delete the image, and tell its owner that the snapshot was not made.");
    }

    private static boolean isMadeByNova(Facts facts, Image image) {
        return Stream.concat(Stream.ofNullable(facts.action()), facts.dossier().history().stream())
                .anyMatch(action -> MAKES_AN_IMAGE.contains(action.name())
                        && Duration.between(action.startedAt(), image.createdAt())
                                        .abs()
                                        .compareTo(SAME_CALL)
                                <= 0);
    }
}
