package org.tiercel.rules.audit;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Server;

/** A migration that Nova calls under way, of a server that is doing nothing. */
final class MigrationRules {
    static final String NO_API =
            "No API ends the migration's record. It goes when the server is deleted; to end it sooner, set its status to 'error' in the cell's database.";

    private MigrationRules() {}

    static Optional<Flaw> judge(Facts facts) {
        return facts.dossier().migrations().stream()
                .filter(move -> move.id().equals(facts.id()) && move.isUnderWay())
                .filter(move -> !facts.isDown(move.source()) && !facts.isDown(move.destination()))
                .findFirst()
                .flatMap(move -> facts.idleServer()
                        .filter(server -> !PlacementRules.isMisplaced(facts, server))
                        .flatMap(server -> unended(facts, server, move)));
    }

    private static Optional<Flaw> unended(Facts facts, Server server, Migration move) {
        Draft draft = new Draft(
                        facts,
                        Finding.Reason.MIGRATION_UNENDED,
                        "A move of %s never ended".formatted(Subjects.of(server).name()),
                        "Its %s is still '%s', though the server is %s with no task"
                                .formatted(move.type(), move.status(), server.status()))
                .about(server)
                .read("Nova shows migration %s as %s, from %s to %s"
                        .formatted(
                                move.id(),
                                move.status(),
                                requireNonNullElse(move.source(), "no host"),
                                requireNonNullElse(move.destination(), "no host yet")))
                .command("openstack --os-compute-api-version 2.59 server migration list --server {}", server.id())
                .command("virsh domstate {}  # on the source and on the destination", server.id());
        if (!facts.heldBy(move.id()).isEmpty()) {
            draft.command(
                    "openstack resource provider allocation delete {}  # if the source has no copy of the guest",
                    move.id());
        }
        return draft.advise("See that the guest is only on the host that Nova names. " + NO_API);
    }
}
