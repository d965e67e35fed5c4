package org.tiercel.rules.audit;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.repair.RepairKind;

/** Resources in Placement that nothing uses. */
final class AllocationRules {
    private static final Set<String> OF_A_GUEST = Set.of("VCPU", "PCPU", "MEMORY_MB");
    private static final Set<String> NOVAS_TYPES = Set.of("INSTANCE", "MIGRATION");

    private AllocationRules() {}

    static Optional<Flaw> judge(Facts facts) {
        String id = facts.id();
        if (facts.heldBy(id).isEmpty()) {
            return Optional.empty();
        }
        Optional<Migration> move = facts.dossier().migrations().stream()
                .filter(one -> one.id().equals(id))
                .findFirst();
        if (facts.server() == null) {
            return move.isPresent() || isNovas(facts)
                    ? ofGone(facts, move.map(Migration::serverId).orElse(id))
                    : Optional.empty();
        }
        if (move.isPresent()) {
            return facts.idleServer().flatMap(server -> ofEndedMove(facts, server, move.get()));
        }
        return (facts.isForgottenBy(id)
                        ? Optional.ofNullable(facts.server()).filter(Facts::isAtRest)
                        : facts.idleServer())
                .filter(server -> server.id().equals(id)
                        && server.host() == null
                        && server.vmState().equals("error"))
                .flatMap(server -> unbuilt(facts, server));
    }

    static boolean isOfAGuest(Allocation held) {
        return held.resources().keySet().stream().anyMatch(OF_A_GUEST::contains);
    }

    /** Other services use Placement too. Nova's consumers hold processors or memory on its own computes. */
    private static boolean isNovas(Facts facts) {
        return facts.wasNovas(facts.id())
                || facts.heldBy(facts.id()).stream()
                        .anyMatch(held -> isOfAGuest(held)
                                && facts.hostOf(held).isPresent()
                                && (held.consumerType() == null || NOVAS_TYPES.contains(held.consumerType())));
    }

    private static Optional<Flaw> ofGone(Facts facts, String serverId) {
        return free(
                        facts,
                        new Draft(
                                        facts,
                                        Finding.Reason.ALLOCATION_ORPHANED,
                                        "Resources %s are held for a server that is gone".formatted(where(facts)),
                                        "Nova has no server %s, but Placement still counts its resources as used"
                                                .formatted(serverId))
                                .aboutGone(serverId))
                .doubtIf(
                        !facts.isForgottenBy(serverId),
                        "Tiercel did not see Nova make this allocation and delete its server")
                .advise("Delete the allocation, so that the scheduler can use the room.");
    }

    /** Where the server's own allocation is wrong too, that is the finding, and the migration's is what mends it. */
    private static Optional<Flaw> ofEndedMove(Facts facts, Server server, Migration move) {
        if (move.isUnderWay() || !PlacementRules.isInPlace(facts, server)) {
            return Optional.empty();
        }
        return free(
                        facts,
                        new Draft(
                                        facts,
                                        Finding.Reason.ALLOCATION_ORPHANED,
                                        "Resources %s are held for a move of %s that is over"
                                                .formatted(
                                                        where(facts),
                                                        Subjects.of(server).name()),
                                        "Migration %s is %s, but Placement still counts its resources as used"
                                                .formatted(move.id(), move.status()))
                                .about(server))
                .doubt("The move may have left a copy of the server on that host")
                .advise("See that the host has no copy of the guest, then delete the allocation.");
    }

    private static Optional<Flaw> unbuilt(Facts facts, Server server) {
        ServerAction action = facts.action();
        if (action != null && action.name().equals("delete")) {
            return Optional.empty();
        }
        return free(
                        facts,
                        new Draft(
                                        facts,
                                        Finding.Reason.ALLOCATION_UNBUILT,
                                        "%s is in ERROR with no host, yet holds resources %s"
                                                .formatted(Subjects.of(server).name(), where(facts)),
                                        "The scheduler claimed room for it, and nothing gave that back when it failed")
                                .about(server))
                .doubtIf(
                        !facts.isForgottenBy(server.id()),
                        "Tiercel did not see the conductor give the build up, so its cast may still arrive")
                .advise(
                        "Delete the allocation once no build can still reach that host. Deleting the server frees it too.");
    }

    private static Draft free(Facts facts, Draft draft) {
        List<Allocation> held = facts.heldBy(facts.id());
        if (facts.server() == null) {
            draft.project(held.get(0).projectId());
        }
        held.forEach(one -> draft.read(describe(facts, one)));
        return draft.command("openstack resource provider allocation delete {}", facts.id())
                .mend(
                        RepairKind.FREE_ALLOCATION,
                        "Free the resources of %s %s".formatted(facts.id(), where(facts)),
                        Fix.of(Act.FREE_ALLOCATION, facts.id()))
                .doubtIf(!facts.seen().guestOn().isEmpty(), "Its guest still runs");
    }

    static String describe(Facts facts, Allocation held) {
        return "Placement shows %s holding %s on %s"
                .formatted(
                        held.consumerId(), amounts(held), facts.hostOf(held).orElse("provider " + held.providerId()));
    }

    /** Such as {@code MEMORY_MB=512,VCPU=1}. */
    static String amounts(Allocation held) {
        return new TreeMap<>(held.resources())
                .entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    }

    private static String where(Facts facts) {
        List<String> hosts = facts.hostsOf(facts.id());
        return hosts.isEmpty() ? "in Placement" : "on " + String.join(" and ", hosts);
    }
}
