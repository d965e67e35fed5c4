package org.tiercel.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Command;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;

/**
 * Opens and resolves the findings about requests. None opens on first sight: the evidence must hold for a while, and
 * then the API, and whichever services matter, are asked again.
 */
final class RequestDetector {
    private static final Duration ASK_AGAIN = Duration.ofSeconds(3);
    private static final Duration LONGEST_BETWEEN_LOOKS = Duration.ofMinutes(5);

    private static final String AFTER_FAILURE = "after a failure";
    private static final ServiceId THE_API = new ServiceId(ServiceId.API, "");

    private final Ledger ledger;
    private final Limits limits;
    private final Tracks tracks;
    private final Findings findings;
    private final List<Effect> effects;
    private boolean urgent;

    /**
     * @param confirmed findings to open
     * @param waiting the servers whose requests each service has, or should have
     */
    record Round(List<Finding> confirmed, Map<ServiceId, List<Subject>> waiting, List<MassFailure.Failure> failing) {}

    RequestDetector(Ledger ledger, Limits limits, Tracks tracks, Findings findings, List<Effect> effects) {
        this.ledger = ledger;
        this.limits = limits;
        this.tracks = tracks;
        this.findings = findings;
        this.effects = effects;
    }

    /** @param builds how many slots each compute holds */
    Round tick(Scene scene, Map<ServiceId, Integer> builds) {
        var round = new Round(new ArrayList<>(), new HashMap<>(), new ArrayList<>());
        var pings = new LinkedHashSet<ServiceId>();
        var computes = new Reporting(ledger);
        urgent = false;
        for (Track track : tracks.busy()) {
            var rules = track.current()
                    .map(request -> {
                        Position position = Position.of(request);
                        return new RequestRules(
                                scene, limits, track, request, position, builds.getOrDefault(position.owner(), 0));
                    })
                    .filter(found -> !found.wasWithdrawn());
            if (rules.isPresent()) {
                inquire(rules.get(), computes, round, pings);
            } else {
                leave(track, scene);
            }
        }
        if (!scene.isReplay()) {
            pings.forEach(service -> effects.add(new Effect.Ask(new Command.Ping(scene.now(), service))));
        }
        return round;
    }

    /** Whether a request whose owner has just died waits only for the API's word, or the bus's. */
    boolean isUrgent() {
        return urgent;
    }

    /** The open finding of the lowest failed layer beneath the service's requests. */
    private Optional<Finding> failureOf(ServiceId owner) {
        return findings.open(Subject.Type.HOST, owner.place())
                .filter(host -> owner.isCompute() && host.kind() == Finding.Kind.FAILED_LAYER)
                .or(() -> findings.open(Subject.Type.SERVICE, owner.id()));
    }

    /** Nothing is under way. A handler that failed may yet have left its task, which is worth one read. */
    private void leave(Track track, Scene scene) {
        String id = track.server().id();
        Instant now = scene.now();
        Instant askedAt = ledger.cases
                .find(id)
                .filter(known -> known.place().equals(AFTER_FAILURE))
                .map(Case::askedAt)
                .orElse(null);
        var due = Abandonment.failureShowsAt(track, now).filter(at -> !scene.isReplay());
        if (due.isPresent() && askedAt != null && !scene.passed(askedAt, Patience.RESTART)) {
            return;
        }
        close(track, now);
        if (due.isEmpty()) {
            tracks.rest(track);
        } else if (!now.isBefore(due.get())) {
            effects.add(new Effect.Ask(new Command.Inspect(now, id)));
            ledger.cases.put(id, new Case(AFTER_FAILURE, null, now, now));
        }
    }

    private void close(Track track, Instant now) {
        String id = track.server().id();
        findings.open(Subject.Type.SERVER, id).ifPresent(finding -> {
            String how = Optional.ofNullable(finding.operation())
                    .flatMap(operation -> track.find(operation, finding.requestId()))
                    .flatMap(track::ending)
                    .map(Track.Ending::how)
                    .orElse("the request moved on");
            findings.resolve(Subject.Type.SERVER, id, how, now);
        });
        ledger.cases.remove(id);
    }

    private void inquire(RequestRules rules, Reporting computes, Round round, Set<ServiceId> pings) {
        Scene scene = rules.scene();
        Instant now = scene.now();
        Track track = rules.track();
        String id = track.server().id();
        ServiceId owner = rules.position().owner();
        String place = rules.request().operation() + " " + rules.request().id() + " "
                + rules.position().key();
        Case inquiry = ledger.cases
                .find(id)
                .filter(known -> known.place().equals(place))
                .orElseGet(() -> {
                    close(track, now);
                    return new Case(place, null, now, null);
                });
        boolean ownerFailed = owner != null && failureOf(owner).isPresent();
        if (owner != null) {
            round.waiting().computeIfAbsent(owner, none -> new ArrayList<>()).add(track.subject());
            boolean back = findings.open(Subject.Type.SERVER, id)
                    .filter(open -> RequestRules.isOwnerGone(open.reason()))
                    .filter(open -> scene.isWellSince(owner, open.openedAt())
                            && rules.death().isEmpty())
                    .isPresent();
            if (back) {
                findings.resolve(Subject.Type.SERVER, id, owner + " is back", now);
            }
        }
        if (findings.open(Subject.Type.SERVER, id)
                .filter(open -> Abandonment.isDisproved(open, track))
                .isPresent()) {
            findings.resolve(Subject.Type.SERVER, id, "its start was recorded after all", now);
        }
        Reason reported = reported(id);
        Reason news = Case.news(rules.suspect(ownerFailed, computes), reported);
        inquiry = inquiry.suspecting(news, now);
        boolean ask;
        if (news != null) {
            urgent |= RequestRules.isCertain(news) && !scene.passed(inquiry.suspectedAt(), Patience.LIVE);
            ask = lookAgain(rules, news, inquiry.suspectedAt().plus(rules.grace(news)), round, pings);
        } else {
            ask = isDueForRoutineLook(rules, reported != null) || mayNotHaveBegun(rules);
            if (owner != null && reported == null && awaitsAnswer(rules, owner)) {
                pings.add(owner);
            }
        }
        Instant askedAt = inquiry.askedAt();
        if (ask
                && !scene.isReplay()
                && (askedAt == null || scene.passed(askedAt, ASK_AGAIN) || answered(track, askedAt))) {
            effects.add(new Effect.Ask(new Command.Inspect(now, id)));
            inquiry = inquiry.asked(now);
        }
        ledger.cases.put(id, inquiry);
    }

    private static boolean answered(Track track, Instant askedAt) {
        return track.snapshotSince(askedAt) != null;
    }

    private @Nullable Reason reported(String serverId) {
        return findings.open(Subject.Type.SERVER, serverId).map(Finding::reason).orElse(null);
    }

    /** @return whether the API must be asked */
    private boolean lookAgain(RequestRules rules, Reason suspected, Instant from, Round round, Set<ServiceId> pings) {
        Scene scene = rules.scene();
        if (scene.now().isBefore(from)) {
            return false;
        }
        boolean confirmed = rules.isConfirmed(suspected, from);
        boolean upToDate = scene.hasMissedNothingSince(
                rules.position().owner(), rules.track().lastNewsOf(rules.request()));
        boolean recent = !scene.passed(rules.position().since(), limits.maxIntentAge());
        // Only the API shows these two, and its last word may be from the middle of a stall.
        boolean likely = confirmed || (upToDate && suspected != Reason.OWNER_GAVE_UP && suspected != Reason.NEVER_SENT);
        // However many requests a dead owner had, they are one failure, and its own finding counts it.
        if (suspected != Reason.OVERDUE && !RequestRules.isCertain(suspected) && recent && likely) {
            ServiceId owner = requireNonNullElse(rules.position().owner(), THE_API);
            round.failing().add(new MassFailure.Failure(rules.track().subject(), owner, suspected, from));
        }
        if (confirmed) {
            round.confirmed().add(new RequestWords(rules).finding(suspected));
            return false;
        }
        rules.witnesses(suspected).stream()
                .filter(witness -> !scene.isWellSince(witness, from))
                .forEach(pings::add);
        return !rules.hasBeenRead(suspected, from);
    }

    /** A cast with no receipt after a second is worth a ping ahead of the receiver's turn. */
    private static boolean awaitsAnswer(RequestRules rules, ServiceId owner) {
        Position position = rules.position();
        return position.phase() == Position.Phase.SENT
                && rules.scene().passed(position.since(), Duration.ofSeconds(1))
                && !rules.scene().isWellSince(owner, position.since());
    }

    private static boolean mayNotHaveBegun(RequestRules rules) {
        return rules.position().phase() == Position.Phase.WORKING
                && rules.scene().passed(rules.position().since(), Patience.UNWITNESSED)
                && rules.scene().sees(rules.position().owner())
                && Abandonment.silenceShowsAt(rules.request())
                        .filter(due -> !due.isAfter(rules.scene().now())
                                && rules.track().snapshotSince(due) == null)
                        .isPresent();
    }

    /** The bus may not show how a reported request ends, nor what happened in a gap. */
    private static boolean isDueForRoutineLook(RequestRules rules, boolean reported) {
        Scene scene = rules.scene();
        ServiceId owner = rules.position().owner();
        Instant lastNews = rules.track().lastNewsOf(rules.request());
        Duration pause = Duration.between(rules.position().since(), scene.now()).dividedBy(10);
        return (scene.sees(owner) && !scene.hasMissedNothingSince(owner, lastNews))
                || (reported
                        && scene.passed(lastNews, Patience.FRESH_READING)
                        && (scene.passed(lastNews, pause) || scene.passed(lastNews, LONGEST_BETWEEN_LOOKS)));
    }

    void open(List<Finding> confirmed, Instant now) {
        for (Finding finding : confirmed) {
            String id = finding.subject().id();
            findings.resolve(Subject.Type.SERVER, id, "its cause is now known: see " + finding.id(), now);
            var cause =
                    Optional.ofNullable(finding.owner()).map(ServiceId::parse).flatMap(this::failureOf);
            findings.report(finding.causedBy(cause.map(Finding::id).orElse(null)), now);
        }
    }
}
