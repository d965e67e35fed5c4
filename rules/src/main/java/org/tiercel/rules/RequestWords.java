package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Deadline;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Ids;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Snapshot;

/** Tells a person what befell a request. */
record RequestWords(RequestRules rules) {
    Finding finding(Reason reason) {
        Track track = rules.track();
        Request request = rules.request();
        Instant now = rules.scene().now();
        var snapshot = snapshot();
        var advice = new RequestAdvice(rules, reason, snapshot == null ? null : snapshot.server());
        var why = new Explanation(reason, summary(reason), cause(reason), advice.advice(), evidence(reason));
        var place =
                new Explanation.Place(request, rules.position(), track.server().projectId());
        return why.about(Ids.of("f", track.server().id(), reason, now), track.subject(), place, List.of(), now)
                .mendedBy(advice.commands(), advice.details());
    }

    private @Nullable Snapshot snapshot() {
        return rules.track().snapshotSince(rules.request().startedAt());
    }

    private String summary(Reason reason) {
        var snapshot = snapshot();
        String step = rules.position().step();
        String status = snapshot != null ? snapshot.server().status() : rules.isBuild() ? "BUILD" : null;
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
            case NEVER_SENT -> neverSent(request, waited);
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

    private String neverSent(String request, String waited) {
        if (rules.isBuild()) {
            return "nova-conductor chose a host for it %s ago, and no cast has gone there".formatted(waited);
        }
        String fate = rules.handover().unsent().orElseThrow().recorded()
                ? "no conductor has got it"
                : "failed before it had recorded the request or passed it on";
        return "Nova's API set the task for %s %s ago, and %s".formatted(request, waited, fate);
    }

    private List<Evidence> evidence(Reason reason) {
        Scene scene = rules.scene();
        var evidence = new ArrayList<>(rules.request().timeline());
        (reason == Reason.NEVER_SENT ? rules.handover().crash() : rules.conductorCrash()).ifPresent(evidence::add);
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
