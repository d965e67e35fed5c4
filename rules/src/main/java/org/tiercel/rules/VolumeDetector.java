package org.tiercel.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;

/** Opens and resolves the findings about volumes' requests. As with servers, none opens without a second look. */
final class VolumeDetector {
    private static final Duration ASK_AGAIN = Duration.ofSeconds(3);
    private static final Duration ROUTINE_LOOK = Duration.ofSeconds(30);
    private static final Duration LONGEST_BETWEEN_LOOKS = Duration.ofMinutes(5);

    /** @param request the key of the request that it is about */
    record Inquiry(Subject subject, String request, Case state) {}

    private final Ledger ledger;
    private final Limits limits;
    private final Findings findings;
    private final List<Effect> effects;
    private final VolumeTracks tracks;

    VolumeDetector(Ledger ledger, Limits limits, Findings findings, List<Effect> effects) {
        this.ledger = ledger;
        this.limits = limits;
        this.findings = findings;
        this.effects = effects;
        tracks = new VolumeTracks(ledger, findings, effects);
    }

    void take(Event event) {
        tracks.take(event);
    }

    /**
     * @param round gets the volumes that wait for each service, and those that count toward a mass failure
     * @return findings to open, once the brake has had its turn
     */
    List<Finding> tick(Scene scene, RequestDetector.Round round) {
        tracks.tidy(scene);
        var oldest = new TreeMap<String, VolumeRequest>();
        tracks.running().stream()
                .sorted(Comparator.comparing(request -> request.first().at()))
                .forEach(request -> oldest.putIfAbsent(request.subject().id(), request));
        for (Inquiry inquiry : ledger.volumeInquiries.values()) {
            var request = oldest.get(inquiry.subject().id());
            if (request == null || !place(request).equals(inquiry.state().place())) {
                close(inquiry, scene.now());
            }
        }
        var confirmed = new ArrayList<Finding>();
        var pings = new LinkedHashSet<ServiceId>();
        oldest.values()
                .forEach(request -> inquire(new VolumeRules(scene, limits, request), round, pings)
                        .ifPresent(confirmed::add));
        if (!scene.isReplay()) {
            pings.forEach(service -> effects.add(new Effect.Ask(new Command.Ping(scene.now(), service))));
        }
        return confirmed;
    }

    private static String place(VolumeRequest request) {
        return request.key() + " " + request.position().kind() + " "
                + request.position().at();
    }

    private void close(Inquiry inquiry, Instant now) {
        String how = ledger.volumeRequests
                .find(inquiry.request())
                .flatMap(request -> request.last(Event.VolumeStep.Kind.ENDED))
                .map(Event.VolumeStep::name)
                .orElse("the request moved on");
        findings.resolve(inquiry.subject().type(), inquiry.subject().id(), how, now);
        ledger.volumeInquiries.remove(inquiry.subject().id());
    }

    private Optional<Finding> inquire(VolumeRules rules, RequestDetector.Round round, Set<ServiceId> pings) {
        Scene scene = rules.scene();
        Instant now = scene.now();
        VolumeRequest request = rules.request();
        Subject subject = request.subject();
        ServiceId owner = request.owner();
        if (owner != null) {
            round.waiting().computeIfAbsent(owner, none -> new ArrayList<>()).add(subject);
            resolveIfBack(rules, owner);
        }
        Reason reported =
                findings.open(subject.type(), subject.id()).map(Finding::reason).orElse(null);
        var failure = Optional.ofNullable(owner).flatMap(this::failureOf);
        Reason news = Case.news(rules.suspect(failure.isPresent()), reported);
        Case state = ledger.volumeInquiries
                .find(subject.id())
                .map(Inquiry::state)
                .filter(known -> !Patience.isAhead(known.suspectedAt(), now)
                        && !Patience.isAhead(requireNonNullElse(known.askedAt(), now), now))
                .orElseGet(() -> new Case(place(request), null, now, null))
                .suspecting(news, now);

        Optional<Finding> confirmed = Optional.empty();
        boolean ask = isDueForRoutineLook(rules, reported != null);
        if (news != null && scene.passed(state.suspectedAt(), rules.grace(news))) {
            Instant from = state.suspectedAt().plus(rules.grace(news));
            count(rules, news, from, round);
            if (rules.isConfirmed(news, from)) {
                confirmed = Optional.of(new VolumeWords(rules)
                        .finding(news)
                        .causedBy(failure.map(Finding::id).orElse(null)));
            }
            pings.addAll(rules.awaited(news, from));
            ask = !rules.hasBeenRead(news, from);
        } else if (owner != null && reported == null && awaitsAnswer(rules, owner)) {
            pings.add(owner);
        }
        if (ask && !scene.isReplay() && scene.passed(requireNonNullElse(state.askedAt(), Instant.EPOCH), ASK_AGAIN)) {
            effects.add(new Effect.Ask(new Command.InspectVolume(now, subject)));
            state = state.asked(now);
        }
        ledger.volumeInquiries.put(subject.id(), new Inquiry(subject, request.key(), state));
        return confirmed;
    }

    private void resolveIfBack(VolumeRules rules, ServiceId owner) {
        Subject subject = rules.request().subject();
        findings.open(subject.type(), subject.id())
                .filter(open -> RequestRules.isOwnerGone(open.reason()))
                .filter(open -> rules.scene().isWellSince(owner, open.openedAt())
                        && rules.death().isEmpty())
                .ifPresent(open -> {
                    Instant now = rules.scene().now();
                    if (open.operation() != Operation.EXTEND_VOLUME) {
                        findings.resolve(open, owner + " is back", now);
                        return;
                    }
                    // A cinder-volume that starts ends everything else that it had begun.
                    Finding left = new VolumeWords(rules).leftBehind(open);
                    if (!left.cause().equals(open.cause())) {
                        findings.report(left, now);
                    }
                });
    }

    private Optional<Finding> failureOf(ServiceId owner) {
        return findings.open(Subject.Type.HOST, owner.host())
                .filter(host -> host.kind() == Finding.Kind.FAILED_LAYER)
                .or(() -> findings.open(Subject.Type.SERVICE, owner.id()));
    }

    /** A dead owner's requests are one failure, and old ones are no sign of a new failure. */
    private void count(VolumeRules rules, Reason reason, Instant from, RequestDetector.Round round) {
        VolumeRequest request = rules.request();
        if (reason != Reason.OVERDUE
                && !RequestRules.isCertain(reason)
                && !request.has(Event.VolumeStep.Kind.FOUND)
                && !rules.scene().passed(rules.since(), limits.maxIntentAge())) {
            round.failing()
                    .add(new MassFailure.Failure(request.subject(), requireNonNull(request.owner()), reason, from));
        }
    }

    private static boolean awaitsAnswer(VolumeRules rules, ServiceId owner) {
        return rules.request().position().kind() == Event.VolumeStep.Kind.CAST
                && rules.scene().passed(rules.since(), Duration.ofSeconds(1))
                && !rules.scene().isWellSince(owner, rules.since());
    }

    /** Cinder tells of few failures, and of no reset, so only its API shows such an end. */
    private static boolean isDueForRoutineLook(VolumeRules rules, boolean reported) {
        Scene scene = rules.scene();
        Instant lastNews = rules.reading().map(Dossier::at).orElse(rules.since());
        Duration pause = Duration.between(rules.since(), scene.now()).dividedBy(10);
        return scene.passed(lastNews, reported ? Patience.FRESH_READING : ROUTINE_LOOK)
                && (scene.passed(lastNews, pause) || scene.passed(lastNews, LONGEST_BETWEEN_LOOKS));
    }

    void open(List<Finding> confirmed, Instant now) {
        for (Finding finding : confirmed) {
            Subject subject = finding.subject();
            findings.resolve(subject.type(), subject.id(), "its cause is now known: see " + finding.id(), now);
            findings.report(finding, now);
        }
    }
}
