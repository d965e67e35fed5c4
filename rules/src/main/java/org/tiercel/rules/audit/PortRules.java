package org.tiercel.rules.audit;

import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.repair.RepairKind;

/** A port that names a server which is gone. */
final class PortRules {
    private PortRules() {}

    static Optional<Flaw> judge(Facts facts) {
        return orphan(facts, facts.id()).flatMap(port -> {
            String name = Subjects.of(port).name();
            return new Draft(
                            facts,
                            Finding.Reason.PORT_ORPHANED,
                            "Port %s belongs to a server that is gone".formatted(name),
                            "Server %s no longer exists, but its port was left, and keeps its addresses"
                                    .formatted(port.deviceId()))
                    .project(port.projectId())
                    .read("Neutron shows port %s with the device %s (%s)"
                            .formatted(port.id(), port.deviceId(), port.deviceOwner()))
                    .aboutGone(port.deviceId())
                    .command("openstack port delete {}", port.id())
                    .mend(RepairKind.DELETE_PORT, "Delete port " + name, Fix.of(Act.DELETE_PORT, port.id()))
                    .doubtIf(
                            !facts.isForgottenBy(port.deviceId()),
                            "Tiercel did not see Nova make this port, so a user may have made it and want it")
                    .advise(
                            "Delete the port if Nova made it. If a user did, keep it, and clear its device and its owner.");
        });
    }

    static Optional<Port> orphan(Facts facts, String portId) {
        return facts.dossier().ports().stream()
                .filter(port -> port.id().equals(portId) && port.server().isPresent() && facts.server() == null)
                .filter(port -> facts.isForgottenBy(port.deviceId()) || facts.isOlder(port.updatedAt(), Facts.SETTLED))
                .findFirst();
    }
}
