package org.tiercel.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Port;

/** Leads from a resource to its server, and from a server to what it may have left behind. */
final class Belongings {
    private Belongings() {}

    /** Of a volume: the first server that is gone though an attachment names it, or else the first that one names. */
    static @Nullable String ownerOf(Dossier dossier) {
        var image = dossier.image();
        return switch (dossier.subject().type()) {
            case SERVER, GUEST -> dossier.subject().id();
            case PORT ->
                dossier.ports().stream().findFirst().map(Port::deviceId).orElse(null);
            case VOLUME ->
                dossier.attachedTo().stream()
                        .min(Comparator.comparing(side -> side.snapshot() != null))
                        .map(ServerVolumes::serverId)
                        .orElse(null);
            case IMAGE -> image == null ? null : image.serverId();
            default -> null;
        };
    }

    static @Nullable String hostOf(Dossier dossier) {
        var snapshot = dossier.snapshot();
        return snapshot == null ? null : snapshot.server().host();
    }

    /** What the dossier of a server that is gone shows to be worth one of its own. */
    static List<Subject> leftBehind(Dossier dossier, Seen seen) {
        Subject server = dossier.subject();
        if (server.type() != Subject.Type.SERVER || dossier.snapshot() != null) {
            return List.of();
        }
        var things = new ArrayList<Subject>();
        for (Port port : dossier.ports()) {
            things.add(new Subject(Subject.Type.PORT, port.id(), port.name().isEmpty() ? port.id() : port.name()));
        }
        if (!seen.guestOn().isEmpty()) {
            things.add(new Subject(Subject.Type.GUEST, server.id(), server.name()));
        }
        return things;
    }
}
