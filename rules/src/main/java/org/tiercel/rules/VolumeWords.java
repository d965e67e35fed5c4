package org.tiercel.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.Event.VolumeStep.Kind;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Ids;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Puts a volume's request into the words of a finding. */
record VolumeWords(VolumeRules rules) {
    Finding finding(Reason reason) {
        VolumeRequest request = rules.request();
        Subject subject = request.subject();
        Operation operation = request.row().operation();
        ServiceId owner = request.owner();
        Instant now = rules.scene().now();
        var details = request.details();
        if (request.has(Kind.CAST)) {
            details.put("asked_at", request.first().at().toString());
        }
        String projectId = details.remove("project_id");
        boolean slow = reason == Reason.OVERDUE;
        return new Finding(
                Ids.of("f", subject.id(), reason, now),
                reason.kind(),
                Finding.State.OPEN,
                slow ? Finding.Severity.WARNING : Finding.Severity.CRITICAL,
                subject,
                summary(reason),
                cause(reason),
                reason,
                advice(reason),
                slow || isLeftForRestart(reason)
                        ? VolumeCommands.look(operation, subject.id())
                        : VolumeCommands.commands(operation, subject.id(), details, mayBeAttached()),
                details,
                evidence(),
                request.first().requestId(),
                operation,
                request.position().name(),
                owner == null ? null : owner.id(),
                projectId,
                List.of(),
                null,
                now,
                null,
                null);
    }

    /** The finding of an extend, once its owner has come back. */
    Finding leftBehind(Finding open) {
        ServiceId owner = rules.request().owner();
        return new Finding(
                open.id(),
                open.kind(),
                open.state(),
                open.severity(),
                open.subject(),
                open.summary(),
                owner + " was down after it got the request, and takes up no extend when it starts",
                open.reason(),
                "If %s was restarted, and not only cut off, reset the status and ask again.".formatted(owner),
                VolumeCommands.commands(Operation.EXTEND_VOLUME, open.subject().id(), open.details(), mayBeAttached()),
                open.details(),
                evidence(),
                open.requestId(),
                open.operation(),
                open.step(),
                open.owner(),
                open.projectId(),
                open.affected(),
                open.causedBy(),
                open.openedAt(),
                null,
                null);
    }

    /** A cinder-volume that seems gone may only be cut off, and still at work on the disk. */
    private boolean isLeftForRestart(Reason reason) {
        return reason == Reason.OWNER_DOWN && !rules.request().row().isOfCompute();
    }

    /** A replay has no API to ask. Cinder refuses to call a volume in use that has no attachment. */
    private boolean mayBeAttached() {
        return rules.reading().map(read -> !read.attachments().isEmpty()).orElse(true);
    }

    private String summary(Reason reason) {
        var row = rules.request().row();
        String name = rules.request().subject().name();
        String asked = row.operation() == Operation.SNAPSHOT_VOLUME
                ? "take the volume snapshot " + name
                : Words.of(row.operation()).replace("-", " the ") + " " + name;
        String fate = switch (reason) {
            case OVERDUE -> "is slow";
            case NEVER_RECEIVED -> "was lost";
            default -> "is stuck";
        };
        return "The request to " + asked + " " + fate;
    }

    private String cause(Reason reason) {
        var step = rules.request().position();
        ServiceId owner = rules.request().owner();
        return switch (reason) {
            case NEVER_RECEIVED ->
                "%s never began %s, though it has handled later messages".formatted(owner, step.name());
            case OWNER_DOWN -> owner + " is down, and its queue has no consumer";
            case OWNER_RESTARTED -> owner + " was restarted after it began the work";
            case OVERDUE -> "nothing has followed %s for over %s".formatted(step.name(), Words.of(rules.deadline()));
            default -> rules.death().orElseThrow().cause();
        };
    }

    private String advice(Reason reason) {
        ServiceId owner = rules.request().owner();
        if (reason == Reason.OVERDUE) {
            return "It may yet finish, so do not reset it. Look for it in the log of %s."
                    .formatted(owner == null ? "the service that has it" : owner);
        }
        if (isLeftForRestart(reason)) {
            return rules.request().row().operation() == Operation.EXTEND_VOLUME
                    ? "Start %s. That does not end an extend, which can be dealt with once it is back.".formatted(owner)
                    : "Start %s. It then fails the creates that it had begun, and finishes the deletes."
                            .formatted(owner);
        }
        return reason == Reason.NEVER_RECEIVED
                ? "Nothing will take it up. Reset the status, and ask again."
                : "The guest may or may not have the disk. Once %s is up, detach the volume through Nova."
                        .formatted(owner);
    }

    private List<Evidence> evidence() {
        var evidence = new ArrayList<>(rules.request().timeline());
        Optional.ofNullable(rules.request().owner())
                .flatMap(rules.scene()::probing)
                .ifPresent(probing -> evidence.add(probing.evidence()));
        rules.death().ifPresent(death -> evidence.add(death.evidence()));
        rules.reading()
                .ifPresent(read -> evidence.add(new Evidence(
                        read.at(), Evidence.Source.API, "Cinder shows it as " + VolumeTracks.status(read))));
        return evidence.stream().sorted(Comparator.comparing(Evidence::at)).toList();
    }
}
