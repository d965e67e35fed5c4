package org.tiercel.rules.audit;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Server;

/**
 * What has leaked, and where services disagree. The service, its repairs and {@code check} all judge by this.
 *
 * <pre>
 * Subject      Its id                       Reasons
 * PORT         the port's                   PORT_ORPHANED
 * FLOATING_IP  the floating IP's            FLOATING_IP_ORPHANED
 * ALLOCATION   the consumer's: a server's   ALLOCATION_ORPHANED, ALLOCATION_UNBUILT,
 *              or a migration's             ALLOCATION_MISPLACED, ALLOCATION_MISSING
 * MIGRATION    the migration's; its name    MIGRATION_UNENDED
 *              is its server's id
 * ATTACHMENT   Cinder's attachment's        ATTACHMENT_ORPHANED; ATTACHMENT_DISPUTED, where only Cinder has it
 * VOLUME       the volume's                 ATTACHMENT_DISPUTED, where it was left half attached or detached
 * IMAGE        the image's                  IMAGE_ABANDONED
 * GUEST        the server's                 GUEST_ORPHANED
 * SERVER       the server's                 DELETE_FAILED, ERROR_WITH_GUEST, ACTIVE_WITHOUT_GUEST;
 *                                           ATTACHMENT_DISPUTED, where only Nova has it
 * </pre>
 *
 * <p>A flaw's subject is its dossier's. Wherever a flaw concerns a server, its details hold {@code server_id}.
 */
public final class Audit {
    /** The detail of a finding that rests on the word of this host's spy, which has seen other guests. */
    public static final String NO_GUEST_ON = "no_guest_on";

    /** A flaw counts only when two dossiers, at least this far apart, show it. */
    public static final Duration GRACE = Duration.ofSeconds(10);

    private Audit() {}

    /**
     * What is worth a dossier.
     *
     * @param guests the ids of the servers whose guests run, for each host whose spy says so now
     */
    public static List<Subject> suspects(Inventory inventory, Map<String, List<String>> guests) {
        return new Suspects(inventory, guests).all();
    }

    public static Optional<Flaw> judge(Dossier dossier, Seen seen) {
        var facts = new Facts(dossier, seen);
        return switch (dossier.subject().type()) {
            case PORT -> PortRules.judge(facts);
            case FLOATING_IP -> FloatingIpRules.judge(facts);
            case ALLOCATION -> AllocationRules.judge(facts).or(() -> PlacementRules.judge(facts));
            case MIGRATION -> MigrationRules.judge(facts);
            case ATTACHMENT -> AttachmentRules.judge(facts);
            case VOLUME -> VolumeRules.judge(facts);
            case IMAGE -> ImageRules.judge(facts);
            case GUEST -> GuestRules.judge(facts);
            case SERVER -> ServerRules.judge(facts).or(() -> VolumeRules.judgeServer(facts));
            default -> Optional.empty();
        };
    }

    /** The further subjects that a server's dossier gives reason to look at, also when the server is gone. */
    public static List<Subject> around(Dossier dossier) {
        if (dossier.subject().type() != Subject.Type.SERVER) {
            return List.of();
        }
        var facts = new Facts(dossier, Seen.NOTHING);
        var found = new LinkedHashSet<Subject>();
        Server server = facts.server();
        if (server == null) {
            dossier.ports().forEach(port -> found.add(Subjects.of(port)));
            dossier.floatingIps().forEach(address -> found.add(Subjects.of(address)));
        } else if (dossier.hasPlacement() && !PlacementRules.isInPlace(facts, server)) {
            found.add(Subjects.allocation(server.id()));
        }
        for (Allocation held : dossier.allocations()) {
            if (server == null || !held.consumerId().equals(server.id())) {
                found.add(Subjects.allocation(held.consumerId()));
            }
        }
        dossier.migrations().stream().filter(Migration::isUnderWay).forEach(move -> found.add(Subjects.of(move)));
        for (Attachment attachment : dossier.attachments()) {
            if (dossier.attachedTo().stream().noneMatch(side -> side.volumeIds().contains(attachment.volumeId()))) {
                found.add(Subjects.of(attachment));
            } else if (!attachment.status().equals("attached")) {
                found.add(new Subject(Subject.Type.VOLUME, attachment.volumeId(), attachment.volumeId()));
            }
        }
        return List.copyOf(found);
    }
}
