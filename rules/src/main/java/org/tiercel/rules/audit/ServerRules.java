package org.tiercel.rules.audit;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.repair.RepairKind;

/** A server whose state is not true of its guest, or whose delete failed. */
final class ServerRules {
    private static final Set<String> WANTS_IT_RUNNING = Set.of("start", "reboot");
    private static final String STALE = "Nova's power state may be ten minutes old, and no spy sees the guest";
    private static final String TPM =
            "The server may have a vTPM, whose secret only its owner can use, so another's call can leave it off and in ERROR";

    private ServerRules() {}

    static Optional<Flaw> judge(Facts facts) {
        Server found = facts.server();
        ServerAction action = facts.action();
        if (found != null
                && found.taskState() == null
                && found.vmState().equals("error")
                && action != null
                && action.name().equals("delete")) {
            return deleteFailed(facts, found, action);
        }
        return facts.idleServer()
                .filter(server -> server.host() != null && !facts.isDown(server.host()))
                .flatMap(server -> {
                    Seen seen = facts.seen();
                    boolean runs = seen.guestOn().contains(String.valueOf(server.host()));
                    boolean absent = !runs && Objects.equals(seen.noGuestOn(), server.host());
                    boolean spied = runs || absent;
                    if (server.vmState().equals("error") && (spied ? runs : server.power() == Server.Power.RUNNING)) {
                        return errorWithGuest(facts, server, spied);
                    }
                    if (server.vmState().equals("active")
                            && (spied ? absent : server.power() == Server.Power.SHUTDOWN)) {
                        return activeWithoutGuest(facts, server, spied);
                    }
                    return Optional.empty();
                });
    }

    /** Whether the delete is too old to repeat unasked is a setting, which the repair applies. */
    private static Optional<Flaw> deleteFailed(Facts facts, Server server, ServerAction delete) {
        String name = Subjects.of(server).name();
        boolean failed = delete.steps().stream().anyMatch(ServerAction.Step::failed);
        return new Draft(
                        facts,
                        Finding.Reason.DELETE_FAILED,
                        "%s is in ERROR after a delete that failed".formatted(name),
                        "The delete stopped half-way, and Nova will not try again; the server keeps its ports and its quota")
                .about(server)
                .detail("request_id", delete.requestId())
                .saw(
                        delete.startedAt(),
                        Evidence.Source.API,
                        "The last thing asked of it was delete (%s)%s"
                                .formatted(delete.requestId(), failed ? ", which failed" : ""))
                .command("openstack server event show {} {}", server.id(), delete.requestId())
                .command("openstack server delete {}", server.id())
                .mend(RepairKind.RETRY_DELETE, "Delete %s again".formatted(name), Fix.of(Act.DELETE, server.id()))
                .doubtIf(
                        !server.projectId().equals(delete.projectId()),
                        "It was not the server's own project that asked for the delete")
                .doubtIf(server.locked(), "The server is locked")
                .doubtIf(server.mayHaveTpm(), TPM)
                .doubtIf(!failed, "Nova recorded no failure, so someone may have reset the server to keep it")
                .doubtIf(facts.isDown(server.host()), "Its compute is down, so a delete would leave any guest running")
                .advise("Mend what made it fail, which is often Neutron or Cinder, and delete it again.");
    }

    private static Optional<Flaw> errorWithGuest(Facts facts, Server server, boolean spied) {
        String name = Subjects.of(server).name();
        boolean untouched = outlivedItsMove(facts, server);
        Draft draft = new Draft(
                        facts,
                        Finding.Reason.ERROR_WITH_GUEST,
                        "%s is in ERROR, but its guest %s".formatted(name, spied ? "runs" : "was last seen running"),
                        "A request failed or was reset, and left the guest running on " + server.host())
                .about(server);
        return (spied
                        ? draft.spied("The spy on %s sees the guest running".formatted(server.host()))
                        : draft.read("Its power state is running"))
                .command("openstack server set --state active {}  # if the guest works", server.id())
                .mend(
                        RepairKind.MATCH_GUEST,
                        "Reset %s to ACTIVE".formatted(name),
                        Fix.of(Act.RESET_TO_ACTIVE, server.id()))
                .doubtIf(!untouched, "Whatever failed may have left the guest without its network or its volumes")
                .doubtIf(untouched && server.locked(), "The server is locked")
                .doubtIf(server.mayHaveTpm(), TPM)
                .doubtIf(!spied, STALE)
                .advise("See that the guest runs and has its network and volumes, then reset the server to ACTIVE.");
    }

    /**
     * A cold move powers the guest off before it touches a disk, a volume or a port. So where the source's part failed
     * and the guest still runs there, the move had changed nothing.
     */
    private static boolean outlivedItsMove(Facts facts, Server server) {
        ServerAction action = facts.action();
        var moves = facts.dossier().migrations();
        return action != null
                && action.runsOf("compute_resize_instance").stream()
                        .anyMatch(step -> step.failed() && Objects.equals(step.host(), server.host()))
                && action.runsOf("compute_finish_resize").isEmpty()
                && facts.seen().guestOn().equals(List.of(String.valueOf(server.host())))
                && moves.stream().noneMatch(Migration::isUnderWay);
    }

    private static Optional<Flaw> activeWithoutGuest(Facts facts, Server server, boolean spied) {
        String name = Subjects.of(server).name();
        Draft draft = new Draft(
                        facts,
                        Finding.Reason.ACTIVE_WITHOUT_GUEST,
                        "%s is ACTIVE, but its guest %s"
                                .formatted(
                                        name, spied ? "does not run on " + server.host() : "was last seen shut down"),
                        "The guest stopped or never started, and Nova's record does not say so")
                .about(server);
        if (spied) {
            draft.spied("The spy on %s sees no such guest".formatted(server.host()))
                    .detail(Audit.NO_GUEST_ON, String.valueOf(server.host()));
        } else {
            draft.read("Its power state is shut down");
        }
        if (!facts.seen().guestOn().isEmpty()) {
            return draft.spied("The guest runs on "
                            + String.join(" and ", facts.seen().guestOn()))
                    .command("openstack --os-compute-api-version 2.59 server migration list --server {}", server.id())
                    .advise(
                            "Do not reboot it, which would start a second guest on the same volumes. Nova's record of its host is wrong, and no API corrects that.");
        }
        ServerAction action = facts.action();
        if (action != null && WANTS_IT_RUNNING.contains(action.name())) {
            draft.command("openstack server reboot --hard {}", server.id())
                    .mend(
                            RepairKind.MATCH_GUEST,
                            "Start the guest of %s by a hard reboot".formatted(name),
                            Fix.of(Act.HARD_REBOOT, server.id()));
        } else {
            draft.command("openstack server stop {}", server.id())
                    .mend(
                            RepairKind.MATCH_GUEST,
                            "Stop %s, so that it shows as SHUTOFF".formatted(name),
                            Fix.of(Act.STOP, server.id()));
        }
        // With no failure on record, it was a person who cleared the task.
        boolean asked = action != null
                && action.name().equals("stop")
                && server.projectId().equals(action.projectId())
                && action.steps().stream().anyMatch(ServerAction.Step::failed);
        return draft.doubtIf(!asked, "Only its owner knows whether it should run")
                .doubtIf(asked && server.locked(), "The server is locked")
                .doubtIf(server.mayHaveTpm(), TPM)
                .doubtIf(!spied, STALE)
                .advise(
                        "Stop the server to make its state true, or reboot it hard to have it run. Nova refuses to start one that is ACTIVE.");
    }
}
