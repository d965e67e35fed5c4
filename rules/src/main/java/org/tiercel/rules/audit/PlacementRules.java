package org.tiercel.rules.audit;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.repair.RepairKind;

/** A server whose allocation is not where the server is. */
final class PlacementRules {
    private static final Pattern PLAIN = Pattern.compile("[\\w.@-]+");

    private PlacementRules() {}

    static Optional<Flaw> judge(Facts facts) {
        // A compute that is down may undo a move when it starts, and one that is fenced is being evacuated.
        return facts.idleServer()
                .filter(server ->
                        server.id().equals(facts.id()) && server.host() != null && !facts.isDown(server.host()))
                .filter(server -> facts.dossier().hasPlacement())
                .flatMap(server -> isMisplaced(facts, server) ? misplaced(facts, server) : missing(facts, server));
    }

    /** An evacuation's source keeps its allocation until its compute returns and removes the old guest. */
    static boolean keepsSource(Migration migration) {
        return migration.isEvacuation() && !migration.status().equals("completed");
    }

    static boolean isInPlace(Facts facts, Server server) {
        return strayHosts(facts, server).isEmpty()
                && (server.host() == null || facts.hostsOf(server.id()).contains(server.host()));
    }

    static boolean isMisplaced(Facts facts, Server server) {
        // A bare-metal node holds no processors, and passes from one compute to another.
        boolean strays = !strayHosts(facts, server).isEmpty()
                && facts.heldBy(server.id()).stream().anyMatch(AllocationRules::isOfAGuest);
        return strays || (!isInPlace(facts, server) && keeper(facts, server).isPresent());
    }

    private static List<String> strayHosts(Facts facts, Server server) {
        return facts.hostsOf(server.id()).stream()
                .filter(host -> !host.equals(server.host()))
                .filter(host -> facts.dossier().migrations().stream()
                        .noneMatch(move -> keepsSource(move) && host.equals(move.source())))
                .toList();
    }

    /** The migration that holds what the server should. */
    private static Optional<Migration> keeper(Facts facts, Server server) {
        return facts.dossier().migrations().stream()
                .filter(move -> facts.hostsOf(move.id()).contains(String.valueOf(server.host())))
                .findFirst();
    }

    private static Optional<Flaw> missing(Facts facts, Server server) {
        if (!facts.heldBy(server.id()).isEmpty() || server.vmState().equals("error")) {
            return Optional.empty();
        }
        return new Draft(
                        facts,
                        Finding.Reason.ALLOCATION_MISSING,
                        "%s is on %s, but holds no resources there"
                                .formatted(Subjects.of(server).name(), server.host()),
                        "Placement has no allocation for it, so the scheduler may give its room away")
                .about(server)
                .read("Placement shows no allocation for " + server.id())
                .command("nova-manage placement heal_allocations --instance {}", server.id())
                .advise(
                        "Have nova-manage, on a controller, make the allocation again from the server's flavor and ports.");
    }

    private static Optional<Flaw> misplaced(Facts facts, Server server) {
        String name = Subjects.of(server).name();
        List<String> strays = strayHosts(facts, server);
        boolean alsoAtHome = facts.hostsOf(server.id()).contains(String.valueOf(server.host()));
        Migration keeper = alsoAtHome ? null : keeper(facts, server).orElse(null);
        Draft draft = new Draft(
                        facts,
                        Finding.Reason.ALLOCATION_MISPLACED,
                        "%s is on %s, but %s"
                                .formatted(
                                        name,
                                        server.host(),
                                        strays.isEmpty()
                                                ? "a migration holds its resources"
                                                : (alsoAtHome ? "also holds" : "holds its") + " resources on "
                                                        + String.join(" and ", strays)),
                        keeper == null
                                ? "Placement and Nova disagree about its host, as after a move that failed"
                                : "Migration %s stopped at '%s', and never gave the server's allocation back"
                                        .formatted(keeper.id(), keeper.status()))
                .about(server);
        facts.dossier().allocations().forEach(held -> draft.read(AllocationRules.describe(facts, held)));
        List<String> elsewhere = facts.seen().guestOn().stream()
                .filter(host -> !host.equals(server.host()))
                .toList();
        if (!elsewhere.isEmpty()) {
            return draft.spied("Its guest runs on " + String.join(" and ", elsewhere))
                    .command("openstack --os-compute-api-version 2.59 server migration list --server {}", server.id())
                    .advise(
                            "Leave the allocation, and do not reboot the server: it is Nova's record of the host that may be wrong.");
        }
        if (keeper == null && !alsoAtHome) {
            return draft.command("openstack resource provider allocation delete {}", server.id())
                    .command("nova-manage placement heal_allocations --instance {}", server.id())
                    .advise(
                            "See that the guest is on the host that Nova names, then have the allocation made again there.");
        }
        List<Allocation> right = keeper != null
                ? facts.heldBy(keeper.id())
                : facts.heldBy(server.id()).stream()
                        .filter(held ->
                                facts.hostOf(held).filter(strays::contains).isEmpty())
                        .toList();
        rewrite(facts, server, keeper, right, draft);
        return draft.advise("See that the guest is on the host that Nova names, then put its allocation there."
                + (keeper != null && keeper.isUnderWay() ? " " + MigrationRules.NO_API : ""));
    }

    /** One call, which Placement refuses whole if either consumer has changed since it was read. */
    private static void rewrite(
            Facts facts, Server server, @Nullable Migration keeper, List<Allocation> right, Draft draft) {
        List<Allocation> own = facts.heldBy(server.id());
        Allocation owner = own.isEmpty() ? right.get(0) : own.get(0);
        String project = requireNonNullElse(owner.projectId(), "");
        String user = requireNonNullElse(owner.userId(), "");
        var words = new ArrayList<>(List.of(server.id(), project, user));
        right.forEach(held -> words.add("rp=" + held.providerId() + "," + AllocationRules.amounts(held)));
        String body = consumer(server.id(), right, project, user, own.isEmpty() ? null : owner.consumerGeneration());
        if (keeper != null) {
            draft.detail("migration_id", keeper.id())
                    .command("openstack resource provider allocation delete {}", keeper.id());
            body += ", "
                    + consumer(
                            keeper.id(), List.of(), project, user, right.get(0).consumerGeneration());
        }
        draft.command(
                "openstack --os-placement-api-version 1.28 resource provider allocation set {} --project-id {} --user-id {}"
                        + " --allocation {}".repeat(right.size()),
                words.toArray(String[]::new));
        // The body is written without escapes, so every word in it must need none.
        Stream<String> texts = Stream.concat(
                Stream.of(server.id(), project, user),
                right.stream()
                        .flatMap(held -> Stream.concat(
                                Stream.of(held.consumerId(), held.providerId()), held.resources().keySet().stream())));
        if (texts.allMatch(PLAIN.asMatchPredicate())) {
            draft.mend(
                            RepairKind.MOVE_ALLOCATION,
                            "Put the allocation of %s on %s"
                                    .formatted(Subjects.of(server).name(), server.host()),
                            new Fix(Act.MOVE_ALLOCATION, server.id(), "{" + body + "}"))
                    .doubtIf(
                            keeper == null || !neverLeft(facts, keeper),
                            "A move that failed may have left the guest or its disk on either host");
        }
    }

    /**
     * A move gets its destination before any compute touches the guest. One that failed with none was given up, and only
     * Nova's own last call, which gives the allocation back, is missing.
     */
    private static boolean neverLeft(Facts facts, Migration keeper) {
        Instant givenUp = keeper.updatedAt();
        return givenUp != null
                && facts.dossier().migrations().stream()
                        .allMatch(move -> (move.hasFailed() && move.destination() == null)
                                || (!move.isUnderWay()
                                        && move.updatedAt() != null
                                        && move.updatedAt().isBefore(givenUp)));
    }

    private static String consumer(
            String id, List<Allocation> held, String project, String user, @Nullable Long generation) {
        String allocations = held.stream()
                .sorted(Comparator.comparing(Allocation::providerId))
                .map(one -> "\"%s\": {\"resources\": {%s}}"
                        .formatted(
                                one.providerId(),
                                new TreeMap<>(one.resources())
                                        .entrySet().stream()
                                                .map(item -> "\"" + item.getKey() + "\": " + item.getValue())
                                                .collect(Collectors.joining(", "))))
                .collect(Collectors.joining(", "));
        return "\"%s\": {\"allocations\": {%s}, \"project_id\": \"%s\", \"user_id\": \"%s\", \"consumer_generation\": %s}"
                .formatted(id, allocations, project, user, generation);
    }
}
