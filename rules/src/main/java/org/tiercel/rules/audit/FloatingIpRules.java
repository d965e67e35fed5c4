package org.tiercel.rules.audit;

import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.repair.RepairKind;

/** A floating IP that leads to a server which is gone. One that leads nowhere is only being kept. */
final class FloatingIpRules {
    private FloatingIpRules() {}

    static Optional<Flaw> judge(Facts facts) {
        for (FloatingIp address : facts.dossier().floatingIps()) {
            if (address.id().equals(facts.id()) && address.portId() != null) {
                return PortRules.orphan(facts, address.portId()).flatMap(port -> orphaned(facts, address, port));
            }
        }
        return Optional.empty();
    }

    private static Optional<Flaw> orphaned(Facts facts, FloatingIp address, Port port) {
        return new Draft(
                        facts,
                        Finding.Reason.FLOATING_IP_ORPHANED,
                        "Floating IP %s leads to a server that is gone".formatted(address.address()),
                        "It is associated with port %s, whose server %s no longer exists"
                                .formatted(port.id(), port.deviceId()))
                .project(address.projectId())
                .detail("port_id", port.id())
                .read("Neutron shows %s on port %s, with the device %s"
                        .formatted(address.address(), port.id(), port.deviceId()))
                .aboutGone(port.deviceId())
                .command("openstack floating ip unset --port {}", address.id())
                .command("openstack floating ip delete {}  # only if its project has no more use for it", address.id())
                .mend(
                        RepairKind.RELEASE_FLOATING_IP,
                        "Release floating IP " + address.address(),
                        Fix.of(Act.RELEASE_FLOATING_IP, address.id()))
                .doubt("A released address may go to another project, while names and firewalls still point to it")
                .advise(
                        "Ask its project whether it wants the address. Deleting the port frees it for another server of theirs.");
    }
}
