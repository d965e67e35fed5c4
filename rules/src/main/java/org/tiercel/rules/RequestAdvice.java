package org.tiercel.rules;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Untouched;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Server;

/**
 * What can be done about a request: in words and commands for a person, and in details for its repair.
 *
 * @param server null where the API has not been read since the request
 */
record RequestAdvice(
        RequestRules rules, Reason reason, @Nullable Server server) {
    private static final String DEAD_BUILD =
            "The build cannot finish. Once the server is in ERROR, its owner can delete it and ask again.";

    /** Nothing that changes the server, while its owner may yet go on or its guest may be running unwatched. */
    List<String> commands() {
        var request = rules.request();
        String id = rules.track().server().id();
        // A rebuild's row roams only because an evacuation looks the same.
        boolean moves = request.row().roams() && request.operation() != Operation.REBUILD;
        boolean leftForRestart = RequestRules.isOwnerGone(reason) && !rules.isBuild() && !moves;
        if (isUncastBuild()) {
            return List.of(ByHand.deleteBuild(Words.quoted(id)));
        }
        if (isUnbegunMove()) {
            return ByHand.restored(server, Words.quoted(id));
        }
        return reason == Reason.OVERDUE || leftForRestart
                ? ByHand.look(id, request.id())
                : ByHand.commands(reached(), id, server);
    }

    String advice() {
        ServiceId owner = rules.position().owner();
        String id = rules.request().id();
        if (reason == Reason.OVERDUE) {
            return "It may still finish, so Tiercel does not act unasked. Look for %s in the log of %s."
                    .formatted(
                            requireNonNullElse(id, rules.track().server().id()),
                            owner == null ? "each Nova service" : owner);
        }
        if (isUncastBuild()) {
            return "The build cannot finish. See its repair, or delete it as it is: set to ERROR by hand, it may stay listed for ever.";
        }
        if (isUnbegunMove()) {
            return "The move has not begun, so it is enough to clear its task. Its owner must then ask again.";
        }
        var warning = ByHand.warning(reached(), server);
        if (warning.isPresent()) {
            boolean gone = reason == Reason.OWNER_DOWN || reason == Reason.OWNER_EXITED;
            return (gone ? restart(owner) + " " : "") + warning.get();
        }
        if (reason == Reason.OWNER_FENCED) {
            return rules.isBuild()
                    ? DEAD_BUILD
                    : "Its host is off, so the request cannot finish there. See its repairs.";
        }
        if (reason == Reason.OWNER_DOWN || reason == Reason.OWNER_EXITED) {
            return rules.isBuild()
                    ? "Start %s. The build cannot finish; its guest may be running, so it can only be set to ERROR."
                            .formatted(owner)
                    : restart(owner) + " The guest may be running, so do not reset the server before that.";
        }
        if (rules.isBuild() && reason == Reason.NEVER_RECEIVED && owner != null && !owner.isCompute()) {
            return "The server is only a build request, and can only be deleted. Its owner must then ask again.";
        }
        return rules.isBuild()
                ? DEAD_BUILD
                : "The request will not finish by itself. See its repair, or end it with the commands given.";
    }

    private String restart(@Nullable ServiceId owner) {
        String task = requireNonNullElse(
                server == null ? null : server.taskState(), rules.position().step());
        String outlook =
                AfterRestart.outlook(rules.request().operation(), server == null ? null : server.vmState(), task);
        return "Start %s. %s".formatted(owner, outlook);
    }

    Map<String, String> details() {
        var request = rules.request();
        var details = new TreeMap<String, String>();
        request.last(mark -> mark.is(Mark.Kind.IMAGE)).ifPresent(image -> details.put("image_id", image.name()));
        unrecorded().ifPresent(ended -> details.put(Finding.UNRECORDED, ended.handler()));
        untouched().ifPresent(untouched -> details.putAll(untouched.details()));
        if (unrecorded().filter(rules::mayStillWait).isPresent()
                || (isShortOfCompute() && rules.handover().mayGoOn(reason))) {
            details.put(Finding.MAY_GO_ON, "true");
        }
        String cast = reason == Reason.OWNER_RESTARTED
                ? Reruns.castOf(request, rules.position()).orElse(null)
                : rules.position().cast();
        ServiceId owner = rules.position().owner();
        if (cast != null && owner != null) {
            details.put("cast", cast);
            if (mayHaveResumedGuest(owner, cast)) {
                details.put(Finding.GUEST_MAY_RUN, "true");
            }
            var row = request.row();
            row.hops()
                    .get(row.hopOfCast(cast, owner.isCompute()))
                    .handlerOf(cast)
                    .filter(handler -> !handler.equals(OperationTable.SCHEDULER_CALL))
                    .ifPresent(handler -> details.put("handler", handler));
        }
        return details;
    }

    /** As a compute does at its start, with {@code resume_guests_state_on_host_boot}. */
    private boolean mayHaveResumedGuest(ServiceId owner, String cast) {
        return reason == Reason.OWNER_RESTARTED
                && cast.equals(Reruns.FINISH_RESIZE)
                && !rules.scene()
                        .ground()
                        .seesNoGuest(owner.place(), rules.track().server().id());
    }

    private Optional<Abandonment> unrecorded() {
        return reason == Reason.OWNER_GAVE_UP ? rules.abandonment().filter(ended -> !ended.began()) : Optional.empty();
    }

    private boolean isShortOfCompute() {
        ServiceId owner = rules.position().owner();
        return reason == Reason.NEVER_SENT || (reason == Reason.NEVER_RECEIVED && owner != null && !owner.isCompute());
    }

    private boolean isUncastBuild() {
        return reason == Reason.NEVER_SENT && rules.isBuild();
    }

    private boolean isUnbegun() {
        return reason == Reason.NEVER_SENT || isUnbegunMove();
    }

    private Optional<Untouched> untouched() {
        if (!isUnbegun()) {
            return Optional.empty();
        }
        var unrecorded = rules.handover()
                .unsent()
                .filter(unsent -> !unsent.recorded())
                .map(unsent -> new Untouched.Unrecorded(
                        unsent.action().requestId(), rules.request().startedAt()))
                .orElse(null);
        return Optional.ofNullable(server).map(Server::host).map(host -> new Untouched(host, unrecorded));
    }

    /** The conductor's first act is to record its event, so there is no migration yet, and nothing has moved. */
    private boolean isUnbegunMove() {
        return Unsent.isColdMove(rules.request().operation()) && isShortOfCompute();
    }

    /** With no API to ask, only its step shows that a shelve has gone on to erase the disk. */
    private Operation reached() {
        return rules.position().step().equals("shelving_offloading")
                ? Operation.SHELVE_OFFLOAD
                : rules.request().operation();
    }
}
