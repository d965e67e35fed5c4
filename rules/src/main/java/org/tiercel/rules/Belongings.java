package org.tiercel.rules;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Port;
import org.tiercel.rules.audit.Audit;

/** Leads from a resource to its server, and from a server to what it may have left behind. */
final class Belongings {
    private Belongings() {}

    static @Nullable String ownerOf(Dossier dossier) {
        String id = dossier.subject().id();
        var snapshot = dossier.snapshot();
        var image = dossier.image();
        if (snapshot != null) {
            return snapshot.server().id();
        }
        return switch (dossier.subject().type()) {
            case SERVER, GUEST, ALLOCATION -> id;
            case PORT, FLOATING_IP ->
                dossier.ports().stream().findFirst().flatMap(Port::server).orElse(null);
            case ATTACHMENT ->
                dossier.attachments().stream()
                        .filter(one -> one.id().equals(id))
                        .findFirst()
                        .map(Attachment::serverId)
                        .orElse(null);
            case VOLUME ->
                dossier.attachments().size() == 1 ? dossier.attachments().get(0).serverId() : null;
            case IMAGE -> image == null ? null : image.serverId();
            default -> null;
        };
    }

    static @Nullable String hostOf(Dossier dossier) {
        var snapshot = dossier.snapshot();
        return snapshot == null ? null : snapshot.server().host();
    }

    /** What a server's dossier shows to be worth one of its own. */
    static List<Subject> leftBehind(Dossier dossier, Seen seen) {
        Subject server = dossier.subject();
        var things = new ArrayList<>(Audit.around(dossier));
        if (server.type() == Subject.Type.SERVER
                && dossier.snapshot() == null
                && !seen.guestOn().isEmpty()) {
            things.add(new Subject(Subject.Type.GUEST, server.id(), server.name()));
        }
        return things;
    }

    /** As after a healthy delete. */
    static boolean isCleanlyGone(Dossier dossier) {
        return dossier.subject().type() == Subject.Type.SERVER
                && dossier.snapshot() == null
                && Audit.around(dossier).isEmpty();
    }
}
