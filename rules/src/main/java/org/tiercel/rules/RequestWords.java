package org.tiercel.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Deadline;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Ids;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;

/** Tells a person what befell a request. */
record RequestWords(RequestRules rules) {
    Finding finding(Reason reason) {
        Track track = rules.track();
        Request request = rules.request();
        Instant now = rules.scene().now();
        var why = new Explanation(reason, summary(reason), cause(reason), advice(reason), evidence(reason));
        var place =
                new Explanation.Place(request, rules.position(), track.server().projectId());
        return why.about(Ids.of("f", track.server().id(), reason, now), track.subject(), place, List.of(), now)
                .mendedBy(commands(reason), details(reason));
    }

    /** Nothing that changes the server, while its owner may yet go on or its guest may be running unwatched. */
    private List<String> commands(Reason reason) {
        var request = rules.request();
        String id = rules.track().server().id();
        // A rebuild's row roams only because an evacuation looks the same.
        boolean moves = request.row().roams() && request.operation() != Operation.REBUILD;
        boolean leftForRestart =
                (reason == Reason.OWNER_DOWN || RequestRules.isCertain(reason)) && !isBuild() && !moves;
        if (isUnbegunMove(reason)) {
            return ByHand.restored(server(), Words.quoted(id));
        }
        return reason == Reason.OVERDUE || leftForRestart
                ? ByHand.look(id, request.id())
                : ByHand.commands(reached(), id, server());
    }

    /** The conductor's first act is to record its event, so there is no migration yet, and nothing has moved. */
    private boolean isUnbegunMove(Reason reason) {
        ServiceId owner = rules.position().owner();
        return Unsent.isColdMove(rules.request().operation())
                && (reason == Reason.NEVER_SENT
                        || (reason == Reason.NEVER_RECEIVED && owner != null && !owner.isCompute()));
    }

    private Map<String, String> details(Reason reason) {
        var request = rules.request();
        var details = new TreeMap<String, String>();
        request.last(mark -> mark.is(Mark.Kind.IMAGE)).ifPresent(image -> details.put("image_id", image.name()));
        if (reason == Reason.OWNER_GAVE_UP) {
            rules.abandonment()
                    .filter(ended -> !ended.began())
                    .ifPresent(ended -> details.put(Finding.UNRECORDED, ended.handler()));
        }
        Server server = server();
        if ((reason == Reason.NEVER_SENT || isUnbegunMove(reason)) && server != null && server.host() != null) {
            details.put(Finding.UNTOUCHED_ON, server.host());
        }
        if (details.containsKey(Finding.UNTOUCHED_ON) && rules.mayBePassedOn(reason)) {
            details.put(Finding.MAY_BE_SENT, "true");
        }
        if (reason == Reason.NEVER_SENT) {
            rules.unsent().filter(unsent -> !unsent.recorded()).ifPresent(unsent -> {
                details.put(Finding.LAST_ACTION, unsent.action().requestId());
                details.put(Finding.ASKED_AT, request.startedAt().toString());
            });
        }
        String cast = rules.position().cast();
        ServiceId owner = rules.position().owner();
        if (cast != null && owner != null) {
            details.put("cast", cast);
            var row = request.row();
            row.hops()
                    .get(row.hopOfCast(cast, owner.isCompute()))
                    .handlerOf(cast)
                    .filter(handler -> !handler.equals(OperationTable.SCHEDULER_CALL))
                    .ifPresent(handler -> details.put("handler", handler));
        }
        return details;
    }

    /** With no API to ask, only its step shows that a shelve has gone on to erase the disk. */
    private Operation reached() {
        return rules.position().step().equals("shelving_offloading")
                ? Operation.SHELVE_OFFLOAD
                : rules.request().operation();
    }

    private boolean isBuild() {
        return rules.request().operation() == Operation.CREATE;
    }

    private @Nullable Snapshot snapshot() {
        return rules.track().snapshotSince(rules.request().startedAt());
    }

    private @Nullable Server server() {
        var snapshot = snapshot();
        return snapshot == null ? null : snapshot.server();
    }

    private String summary(Reason reason) {
        var snapshot = snapshot();
        String step = rules.position().step();
        String status = snapshot != null ? snapshot.server().status() : isBuild() ? "BUILD" : null;
        String state = status == null ? step : status + " (" + step + ")";
        return rules.track().subject().name() + (reason == Reason.OVERDUE ? " is slow in " : " is stuck in ") + state;
    }

    private String usualTime() {
        return rules.timed()
                .map(Deadline::usualSeconds)
                .map(seconds ->
                        "; this step usually ends within " + Words.of(Duration.ofMillis(Math.round(seconds * 1000))))
                .orElse("");
    }

    private String cause(Reason reason) {
        Position position = rules.position();
        ServiceId owner = position.owner();
        String request = "the request to " + rules.request().operation().asked();
        String waited =
                Words.of(Duration.between(position.since(), rules.scene().now()));
        return switch (reason) {
            case OWNER_DOWN ->
                "%s had %s, and is gone: Nova calls it down, and its queue has no consumer".formatted(owner, request);
            case OWNER_EXITED, OWNER_FENCED ->
                "%s, while it had %s".formatted(rules.death().orElseThrow().cause(), request);
            case OWNER_RESTARTED ->
                "%s restarted while it had %s, and has not taken it up again".formatted(owner, request);
            case OWNER_GAVE_UP ->
                "%s %s %s, and could not clear its task: the database or the conductor was away"
                        .formatted(
                                owner,
                                rules.abandonment().orElseThrow().began()
                                        ? "failed in"
                                        : "could not record the start of",
                                request);
            case NEVER_RECEIVED -> "%s never got %s, though it has handled later messages".formatted(owner, request);
            case NEVER_SENT ->
                "Nova's API set the task for %s %s ago, and %s"
                        .formatted(
                                request,
                                waited,
                                rules.unsent().orElseThrow().recorded()
                                        ? "no conductor has got it"
                                        : "failed before it had recorded the request or passed it on");
            default ->
                switch (position.phase()) {
                    case ACCEPTED ->
                        "Nova accepted %s %s ago, and no service is known to have it".formatted(request, waited);
                    case SENT ->
                        "%s has not begun %s after %s%s"
                                .formatted(
                                        owner,
                                        request,
                                        waited,
                                        rules.waitsForSlot(owner)
                                                ? "; it may be waiting its turn, with " + rules.builds()
                                                        + " under way there"
                                                : "");
                    case SCHEDULING ->
                        "nova-conductor began %s, and has sent it to no compute for %s%s"
                                .formatted(
                                        request,
                                        waited,
                                        rules.conductorCrash()
                                                .map(crash -> "; a process that may have had it crashed at "
                                                        + Words.of(crash.at()))
                                                .orElse(""));
                    case WORKING ->
                        "%s began %s, and has shown no progress for %s%s"
                                .formatted(owner == null ? "a compute" : owner, request, waited, usualTime());
                };
        };
    }

    private String advice(Reason reason) {
        ServiceId owner = rules.position().owner();
        String id = rules.request().id();
        if (reason == Reason.OVERDUE) {
            return "It may still finish, so Tiercel does not act unasked. Look for %s in the log of %s."
                    .formatted(
                            requireNonNullElse(id, rules.track().server().id()),
                            owner == null ? "each Nova service" : owner);
        }
        if (isUnbegunMove(reason)) {
            return "The move has not begun, so it is enough to clear its task. Its owner must then ask again.";
        }
        var warning = ByHand.warning(reached(), server());
        if (warning.isPresent()) {
            boolean gone = reason == Reason.OWNER_DOWN || reason == Reason.OWNER_EXITED;
            return (gone ? restart(owner) + " " : "") + warning.get();
        }
        if (reason == Reason.OWNER_FENCED) {
            return isBuild()
                    ? "The build cannot finish. Once the server is in ERROR, its owner can delete it and ask again."
                    : "Its host is off, so the request cannot finish there. See its repairs.";
        }
        if (reason == Reason.OWNER_DOWN || reason == Reason.OWNER_EXITED) {
            return isBuild()
                    ? "Start %s. The build cannot finish; its guest may be running, so it can only be set to ERROR."
                            .formatted(owner)
                    : restart(owner) + " The guest may be running, so do not reset the server before that.";
        }
        if (isBuild() && owner != null && !owner.isCompute()) {
            return "The server is only a build request, and can only be deleted. Its owner must then ask again.";
        }
        return isBuild()
                ? "The build cannot finish. Once the server is in ERROR, its owner can delete it and ask again."
                : "The request will not finish by itself. See its repair, or end it with the commands given.";
    }

    private String restart(@Nullable ServiceId owner) {
        Server server = server();
        String task = requireNonNullElse(
                server == null ? null : server.taskState(), rules.position().step());
        String outlook =
                AfterRestart.outlook(rules.request().operation(), server == null ? null : server.vmState(), task);
        return "Start %s. %s".formatted(owner, outlook);
    }

    private List<Evidence> evidence(Reason reason) {
        Scene scene = rules.scene();
        var evidence = new ArrayList<>(rules.request().timeline());
        rules.conductorCrash().ifPresent(evidence::add);
        if (reason == Reason.NEVER_SENT) {
            rules.apiCrash().ifPresent(evidence::add);
        }
        ServiceId owner = rules.position().owner();
        if (owner != null) {
            scene.probing(owner).map(Probing::evidence).ifPresent(evidence::add);
            rules.death().map(Ground.Death::evidence).ifPresent(evidence::add);
            scene.calledDown(owner).map(Scene::evidence).ifPresent(evidence::add);
            if (reason == Reason.OWNER_RESTARTED) {
                rules.restartedAt(owner)
                        .ifPresent(at -> evidence.add(
                                new Evidence(at, Evidence.Source.RECEIPT, "a new process reported as " + owner)));
            }
            Instant begun = scene.ledger().trafficOf(owner).begun();
            if (reason == Reason.NEVER_RECEIVED
                    && begun != null
                    && begun.isAfter(rules.position().since())) {
                evidence.add(new Evidence(
                        begun, Evidence.Source.RECEIPT, "a later cast was sent, which " + owner + " began"));
            }
        }
        var reading = rules.track().reading();
        var snapshot = snapshot();
        if (reading != null && snapshot != null) {
            var action = snapshot.action();
            String events = action == null
                    ? "it has no action"
                    : "its action " + action.name() + " has "
                            + Words.count(action.steps().size(), "event");
            evidence.add(new Evidence(
                    reading.at(),
                    Evidence.Source.API,
                    "the server is " + snapshot.server().describe() + ", and " + events));
        }
        return evidence;
    }
}
