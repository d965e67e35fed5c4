package org.tiercel.rules.audit;

import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Volume;

/** How an audit names what it looks at. */
final class Subjects {
    private Subjects() {}

    static Subject of(Server server) {
        return named(Subject.Type.SERVER, server.id(), server.name());
    }

    static Subject of(Port port) {
        return named(Subject.Type.PORT, port.id(), port.name());
    }

    static Subject of(FloatingIp address) {
        return named(Subject.Type.FLOATING_IP, address.id(), address.address());
    }

    static Subject of(Migration migration) {
        return named(Subject.Type.MIGRATION, migration.id(), migration.serverId());
    }

    static Subject of(Attachment attachment) {
        return named(Subject.Type.ATTACHMENT, attachment.id(), "");
    }

    static Subject of(Volume volume) {
        return named(Subject.Type.VOLUME, volume.id(), volume.name());
    }

    static Subject of(Image image) {
        return named(Subject.Type.IMAGE, image.id(), image.name());
    }

    static Subject allocation(String consumerId) {
        return named(Subject.Type.ALLOCATION, consumerId, "");
    }

    static Subject guest(String serverId) {
        return named(Subject.Type.GUEST, serverId, "");
    }

    private static Subject named(Subject.Type type, String id, String name) {
        return new Subject(type, id, name.isEmpty() ? id : name);
    }
}
