package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Ids;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.rules.audit.Warnings;

/** Requests that go nowhere, by the APIs alone. With no bus to watch, it never calls a cast lost. */
public final class Stalls {
    /** Longer than scheduling takes, and than a call waits for its answer. */
    private static final Duration UNBEGUN = Duration.ofMinutes(3);

    private static final String RESERVED = "reserved";

    /**
     * A request under way.
     *
     * @param since null where the API does not show when it began
     * @param downOwner the service that must finish it, if the cloud calls that down
     */
    private record Work(
            Subject subject,
            String projectId,
            Operation operation,
            String state,
            @Nullable String requestId,
            @Nullable Instant since,
            boolean unbegun,
            @Nullable String downOwner,
            String advice,
            List<String> commands) {}

    private Stalls() {}

    public static List<Subject> suspects(Inventory inventory) {
        var suspects = new ArrayList<Subject>();
        inventory.servers().stream()
                .filter(server -> OperationTable.underWay(server).isPresent())
                .forEach(server -> suspects.add(new Subject(Subject.Type.SERVER, server.id(), server.name())));
        Set<String> hosted = inventory.servers().stream()
                .filter(server -> server.host() != null)
                .map(Server::id)
                .collect(Collectors.toSet());
        Set<String> ofHosted = inventory.attachments().stream()
                .filter(it -> hosted.contains(it.serverId()))
                .map(Attachment::volumeId)
                .collect(Collectors.toSet());
        inventory.volumes().stream()
                .filter(volume -> underWay(Subject.Type.VOLUME, volume.status()).isPresent())
                .filter(volume -> !volume.status().equals(RESERVED) || ofHosted.contains(volume.id()))
                .forEach(volume -> suspects.add(new Subject(Subject.Type.VOLUME, volume.id(), volume.name())));
        inventory.volumeSnapshots().stream()
                .filter(each ->
                        underWay(Subject.Type.VOLUME_SNAPSHOT, each.status()).isPresent())
                .forEach(each -> suspects.add(new Subject(Subject.Type.VOLUME_SNAPSHOT, each.id(), each.name())));
        return suspects;
    }

    /** The finding keeps its id from one dossier to the next only while the request has not moved. */
    public static Optional<Finding> judge(Dossier dossier, List<ComputeService> computes) {
        Optional<Work> work = switch (dossier.subject().type()) {
            case SERVER ->
                Optional.ofNullable(dossier.snapshot())
                        .flatMap(snapshot -> ofServer(dossier.subject(), snapshot, computes));
            case VOLUME ->
                Optional.ofNullable(dossier.volume())
                        .flatMap(it -> ofCinder(dossier, it.projectId(), it.status(), it.updatedAt()));
            case VOLUME_SNAPSHOT ->
                Optional.ofNullable(dossier.volumeSnapshot())
                        .flatMap(it -> ofCinder(dossier, it.projectId(), it.status(), it.updatedAt()));
            default -> Optional.empty();
        };
        return work.flatMap(it -> verdict(it, dossier.at()));
    }

    private static Optional<Work> ofServer(Subject subject, Snapshot snapshot, List<ComputeService> computes) {
        Server server = snapshot.server();
        if (OperationTable.underWay(server).isEmpty()) {
            return Optional.empty();
        }
        return OperationTable.underWay(snapshot).map(row -> {
            Operation operation = row.operation();
            // An action of another name is an older request's, and says nothing of this one's age.
            ServerAction action = snapshot.action();
            // Nor does a shelve that has ended, when Nova later offloads the server by itself.
            boolean offloading = server.vmState().equals("shelved")
                    && action != null
                    && !action.steps().isEmpty()
                    && action.steps().stream().allMatch(ServerAction.Step::finished);
            if (offloading || (action != null && !action.name().equals(row.action()))) {
                action = null;
            }
            boolean build = operation == Operation.CREATE;
            Instant since = action != null ? action.startedAt() : build ? server.createdAt() : null;
            boolean down = (build || !row.roams())
                    && computes.stream().anyMatch(it -> it.host().equals(server.host()) && !it.up());
            return new Work(
                    subject,
                    server.projectId(),
                    operation,
                    server.describe(),
                    action == null ? null : action.requestId(),
                    since,
                    action == null
                            ? build && server.host() == null
                            : action.steps().isEmpty(),
                    down ? "nova-compute:" + server.host() : null,
                    ByHand.warning(operation, server).orElse(""),
                    ByHand.commands(operation, server.id(), server));
        });
    }

    /** The table has no row for a snapshot's delete, which shows as a volume's does. */
    private static Optional<VolumeTable.Row> underWay(Subject.Type type, String status) {
        return VolumeTable.find(row -> row.statuses().contains(status)
                && (row.subjectType() == type || row.operation() == Operation.DELETE_VOLUME));
    }

    /** A volume is also reserved, and rightly, while its server is shelved or being built. */
    private static boolean isBeingAttached(ServerVolumes side) {
        return side.snapshot() != null
                && side.snapshot().server().host() != null
                && side.actions().stream()
                        .filter(action -> action.name().equals("attach_volume"))
                        .anyMatch(action -> action.steps().isEmpty() || !action.hasEnded());
    }

    private static Optional<Work> ofCinder(Dossier dossier, String projectId, String status, Instant since) {
        Subject subject = dossier.subject();
        VolumeTable.Row row = underWay(subject.type(), status).orElse(null);
        if (row == null
                || (status.equals(RESERVED) && dossier.attachedTo().stream().noneMatch(Stalls::isBeingAttached))) {
            return Optional.empty();
        }
        boolean novas = row.isOfCompute();
        VolumeService service = dossier.volumeService();
        String downOwner = !novas && service != null && !service.up() ? "cinder-volume:" + service.host() : null;
        Operation named = subject.type() == Subject.Type.VOLUME_SNAPSHOT ? Operation.SNAPSHOT_VOLUME : row.operation();
        return Optional.of(new Work(
                subject,
                projectId,
                row.operation(),
                status,
                null,
                since,
                false,
                downOwner,
                "",
                // A swap keeps a volume detaching for hours, and a service that is down may have the cast waiting.
                novas || downOwner != null
                        ? VolumeCommands.look(named, subject.id())
                        : VolumeCommands.commands(
                                named,
                                subject.id(),
                                Map.of(),
                                !dossier.attachments().isEmpty())));
    }

    private static Optional<Finding> verdict(Work work, Instant now) {
        if (work.downOwner() != null && work.subject().type() != Subject.Type.SERVER) {
            // A cinder-volume sends no reports while a long call to its backend blocks it.
            return Optional.of(
                    finding(
                            work,
                            now,
                            Reason.OVERDUE,
                            "Cinder calls " + work.downOwner() + " down: it has stopped, or is too busy to report",
                            "See whether that service runs. If it does, the request may still complete; if not, bring it back first."));
        }
        if (work.downOwner() != null) {
            return Optional.of(finding(
                    work,
                    now,
                    Reason.OWNER_DOWN,
                    "The cloud calls " + work.downOwner() + " down, and the request needs it",
                    "Bring that service back first: the request may still wait in its queue, and then completes."));
        }
        Instant since = work.since();
        Duration deadline = work.unbegun() ? UNBEGUN : Limits.DEFAULT.slowAfter(work.operation());
        if (since == null || !Patience.passed(since, deadline, now)) {
            return Optional.empty();
        }
        String age = Words.of(Duration.between(since, now));
        return Optional.of(finding(
                work,
                now,
                Reason.OVERDUE,
                work.unbegun()
                        ? "The API shows no service that has begun it in " + age
                        : "It has been under way for " + age + ", and its deadline is " + Words.of(deadline),
                "It may be lost, queued or only slow. End it only once sure that no service has it or will get it."));
    }

    private static Finding finding(Work work, Instant now, Reason reason, String cause, String advice) {
        Subject subject = work.subject();
        boolean stuck = reason == Reason.OWNER_DOWN;
        var evidence = new ArrayList<Evidence>();
        if (work.since() != null) {
            evidence.add(new Evidence(
                    work.since(),
                    Evidence.Source.API,
                    "a request to " + work.operation().asked()));
        }
        evidence.add(new Evidence(now, Evidence.Source.API, "it is " + work.state()));
        String name = subject.name().isEmpty() ? subject.id() : subject.name();
        return new Finding(
                Ids.of("f", reason, subject.id(), work.state(), String.valueOf(work.since())),
                reason.kind(),
                Finding.State.OPEN,
                stuck ? Finding.Severity.CRITICAL : Finding.Severity.WARNING,
                subject,
                name + (stuck ? " is stuck in " : " is still in ") + work.state(),
                cause,
                reason,
                (advice + " " + work.advice()).strip(),
                Warnings.added(
                        work.commands(),
                        stuck
                                ? "only if it is still stuck once that service is back"
                                : "only once sure that no service has it"),
                Map.of(),
                List.copyOf(evidence),
                work.requestId(),
                work.operation(),
                work.state(),
                work.downOwner(),
                work.projectId(),
                List.of(),
                null,
                now,
                null,
                null);
    }
}
