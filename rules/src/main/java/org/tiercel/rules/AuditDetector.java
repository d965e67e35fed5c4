package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Seen;
import org.tiercel.rules.audit.Audit;

/**
 * Opens a finding where two dossiers show the same flaw and nothing under way can explain it. Leaks gather over months,
 * so its findings never count toward a mass failure.
 */
final class AuditDetector {
    /** Nova goes on tidying up for a moment after its last word on the bus. */
    private static final Duration AFTER_HINT = Duration.ofSeconds(3);

    /** Longer than the rules wait before they take a resource to be at rest. */
    private static final Duration TO_SETTLE = Duration.ofSeconds(16);

    /** When a user powers a guest off from inside, Nova's libvirt driver waits 15 seconds before it says so. */
    private static final Duration FOR_NOVA_TO_NOTICE = Duration.ofSeconds(30);

    private static final int MOST_INQUIRIES = 10_000;

    /** What a survey may fill with old flaws. The rest is for what the bus hints at. */
    private static final int MOST_SURVEYED = 9_000;

    private static final Subject BACKLOG = new Subject(Subject.Type.CLOUD, Sources.AUDIT_BACKLOG, "the audit");

    private static final int ASKED_PER_TICK = 10;

    /** Hours, by then. What still matters, a survey brings up again. */
    private static final int MOST_TRIES = 10;

    private final Ledger ledger;
    private final Findings findings;
    private final List<Effect> effects;
    private final Witness witness;
    private final Hints hints;

    AuditDetector(Ledger ledger, Findings findings, List<Effect> effects) {
        this.ledger = ledger;
        this.findings = findings;
        this.effects = effects;
        witness = new Witness(ledger);
        hints = new Hints(ledger);
    }

    /** Empty in a replay, which has no cloud to ask. */
    private Optional<Scene> scene() {
        return ledger.time
                .find(Ledger.ONLY)
                .map(time -> new Scene(ledger, time.now(), time.tick().sources()))
                .filter(scene -> !scene.isReplay());
    }

    /** Before the other detectors. */
    void see(Event event) {
        scene().ifPresent(scene -> {
            if (event instanceof Event.Examined examined) {
                judge(examined.dossier(), scene);
            } else {
                hints.in(event).forEach(id -> hint(id, scene.now()));
                awaitAttach(event, scene.now());
                witness.see(event);
            }
        });
    }

    /** An attach that is never cast fails in silence. One that is takes back the look, and so costs none. */
    private void awaitAttach(Event event, Instant now) {
        if (event instanceof Event.Notice notice && notice.type().equals(VolumeTable.FIRST_CALL)) {
            String id = notice.server().id();
            Subject server = Track.of(id).knowing(notice.server()).subject();
            Inquiry known = ledger.inquiries.get(Inquiry.key(server));
            if (known == null) {
                keep(Inquiry.of(server, id, now)
                        .dueIn(Patience.UNWITNESSED, now)
                        .hinted()
                        .unlessCast(notice.requestId()));
            } else if (known.attach() != null) {
                // One cast does not speak for both.
                keep(known.dueIn(Patience.UNWITNESSED, now));
            } else {
                lookSoon(server, id, Patience.UNWITNESSED, now);
            }
        } else if (event instanceof Event.VolumeStep step
                && step.operation() == Operation.ATTACH_VOLUME
                && step.kind() == Event.VolumeStep.Kind.CAST) {
            Optional.ofNullable(step.details().get("server_id"))
                    .map(id -> Inquiry.key(Track.of(id).subject()))
                    .filter(key -> ledger.inquiries
                            .find(key)
                            .filter(known ->
                                    known.attach() != null && known.attach().equals(step.requestId()))
                            .isPresent())
                    .ifPresent(ledger.inquiries::remove);
        }
    }

    /** @param before null where the spy had sent no list: its first one is for a survey to compare */
    void guestsWere(String host, GuestDetector.@Nullable Guests before) {
        if (ledger.keenSpies.get(host) == null && !ledger.guestsOf(host).isEmpty()) {
            ledger.keenSpies.put(host, new Witness.Keen(host));
        }
        if (before != null && !before.serverIds().equals(ledger.guestsOf(host))) {
            before.serverIds().stream()
                    .filter(id -> !ledger.guestsOf(host).contains(id))
                    .forEach(id -> witness.guestEnded(id, host));
            scene().ifPresent(scene ->
                    hints.between(before.serverIds(), ledger.guestsOf(host)).forEach(id -> hint(id, scene.now())));
        }
    }

    /** After the other detectors: a request that died may leave something behind, however it is ended. */
    void overhear() {
        for (Effect effect : effects) {
            if (effect instanceof Effect.Report report) {
                scene().ifPresent(scene -> overhear(report.change().finding(), scene.now()));
            }
        }
    }

    private void overhear(Finding finding, Instant now) {
        if (finding.subject().type() != Subject.Type.SERVER || finding.operation() == null) {
            return;
        }
        witness.see(finding, now);
        if (!finding.isOpen()) {
            String serverId = finding.subject().id();
            hint(serverId, now);
            String imageId = finding.details().get("image_id");
            if (imageId != null) {
                lookSoon(new Subject(Subject.Type.IMAGE, imageId, imageId), serverId, AFTER_HINT, now);
            }
        }
    }

    private void hint(String serverId, Instant now) {
        var server =
                ledger.tracks.find(serverId).orElseGet(() -> Track.of(serverId)).subject();
        lookSoon(server, serverId, AFTER_HINT, now);
        ledger.inquiries
                .find(Inquiry.key(new Subject(Subject.Type.GUEST, serverId, serverId)))
                .ifPresent(known -> lookSoon(known.subject(), serverId, AFTER_HINT, now));
    }

    private void lookSoon(Subject subject, String serverId, Duration wait, Instant now) {
        Inquiry known = ledger.inquiries.get(Inquiry.key(subject));
        if (known == null) {
            keep(Inquiry.of(subject, serverId, now).dueIn(wait, now).hinted());
        } else {
            keep((known.dueAt().isAfter(now.plus(wait)) ? known.dueIn(wait, now) : known).hinted());
        }
    }

    private void keep(Inquiry inquiry) {
        String key = Inquiry.key(inquiry.subject());
        int room = inquiry.early() ? MOST_INQUIRIES : MOST_SURVEYED;
        if (ledger.inquiries.get(key) != null || ledger.inquiries.size() < room) {
            ledger.inquiries.put(key, inquiry);
        }
    }

    void tick(Scene scene) {
        if (scene.isReplay() || !scene.sees(null)) {
            return;
        }
        reportBacklog(scene.now());
        var due = ledger.inquiries.values().stream()
                .filter(inquiry -> !inquiry.dueAt().isAfter(scene.now()))
                .filter(inquiry -> !isBusy(inquiry.serverId()))
                .sorted(Comparator.comparing(Inquiry::dueAt))
                .limit(ASKED_PER_TICK)
                .toList();
        for (Inquiry inquiry : due) {
            if (inquiry.tries() >= MOST_TRIES && open(inquiry.subject()).isEmpty()) {
                ledger.inquiries.remove(Inquiry.key(inquiry.subject()));
            } else {
                keep(inquiry.asked(scene.now()));
                effects.add(new Effect.Ask(new Command.Examine(scene.now(), inquiry.subject())));
            }
        }
    }

    private void reportBacklog(Instant now) {
        if (ledger.inquiries.size() >= MOST_SURVEYED) {
            String cause = "it follows %d resources or more, and has no room for others that a survey suspects"
                    .formatted(MOST_SURVEYED);
            var why = new Explanation(
                    Finding.Reason.CANNOT_SEE,
                    "Tiercel has too many leaks and mismatches to follow",
                    cause,
                    "Mend the open orphans and mismatches to make room. tiercel check lists all of them.",
                    List.of(new Evidence(now, Evidence.Source.TIERCEL, cause)));
            findings.raise(BACKLOG, why, List.of(), now);
        } else if (ledger.inquiries.size() < MOST_SURVEYED / 10 * 9) {
            findings.resolve(BACKLOG.type(), BACKLOG.id(), "the audit has room again", now);
        }
    }

    void forgetOld(Instant now) {
        witness.forgetOld(now);
    }

    /** The audit's findings of one subject share a place, whatever their reason. */
    private Optional<Finding> open(Subject subject) {
        return findings.open(subject, Finding.Reason.PORT_ORPHANED);
    }

    private void judge(Dossier dossier, Scene scene) {
        Subject subject = dossier.subject();
        Instant now = scene.now();
        String serverId = Belongings.ownerOf(dossier);
        Inquiry inquiry = ledger.inquiries
                .find(Inquiry.key(subject))
                .orElseGet(() -> Inquiry.of(subject, serverId, now).asked(now));
        if (!dossier.at().isAfter(inquiry.readAt()) || Patience.isAhead(dossier.at(), now)) {
            return;
        }
        Seen seen = witness.now(dossier, scene.ground());
        Belongings.leftBehind(dossier, seen).stream()
                .filter(thing -> ledger.inquiries.get(Inquiry.key(thing)) == null)
                .forEach(thing -> lookSoon(thing, subject.id(), Duration.ZERO, now));
        Flaw flaw = Audit.judge(dossier, seen).orElse(null);
        Finding open = open(subject).orElse(null);
        if (open != null && (flaw == null || flaw.reason() != open.reason())) {
            if (Audit.judge(dossier, witness.lastKnown(dossier, scene.ground()))
                    .filter(old -> old.reason() == open.reason())
                    .isPresent()) {
                keep(inquiry.read(dossier.at(), serverId, null));
                return;
            }
            findings.resolve(
                    open, flaw == null ? "a new look shows nothing wrong with it" : "its state has changed", now);
            if (serverId != null && dossier.snapshot() != null) {
                // One flaw may have stood for another, as a misplaced allocation does for its migration.
                hint(serverId, now);
            }
        }
        if (flaw == null && inquiry.early() && !Belongings.isCleanlyGone(dossier)) {
            keep(inquiry.read(dossier.at(), serverId, null).dueIn(TO_SETTLE, now));
        } else if (flaw == null) {
            ledger.inquiries.remove(Inquiry.key(subject));
        } else if (open != null && open.reason() == flaw.reason()) {
            keep(inquiry.read(dossier.at(), serverId, null));
            update(open, AuditFindings.of(flaw, seen, open.id(), open.openedAt()), now);
        } else if (isInDoubt(dossier, seen, scene)) {
            keep(inquiry.read(dossier.at(), serverId, null));
        } else {
            confirm(inquiry, dossier, flaw, seen, scene);
        }
    }

    private void update(Finding open, Finding fresh, Instant now) {
        if (!fresh.summary().equals(open.summary())
                || !fresh.commands().equals(open.commands())
                || !fresh.details().equals(open.details())) {
            findings.report(fresh, now);
        }
    }

    private void confirm(Inquiry inquiry, Dossier dossier, Flaw flaw, Seen seen, Scene scene) {
        Instant now = scene.now();
        String serverId = Belongings.ownerOf(dossier);
        var first = inquiry.first();
        if (first == null
                || first.reason() != flaw.reason()
                || !scene.hasMissedNothingSince(null, first.at())
                || wasAskedSince(serverId, first.at())) {
            first = new Inquiry.Look(flaw.reason(), dossier.at());
        }
        Duration grace = flaw.reason() == Finding.Reason.ACTIVE_WITHOUT_GUEST ? FOR_NOVA_TO_NOTICE : Audit.GRACE;
        if (Patience.passed(first.at(), grace, dossier.at())) {
            Subject subject = flaw.subject();
            keep(inquiry.read(dossier.at(), serverId, null)
                    .dueIn(Duration.ZERO, now)
                    .asked(now));
            findings.report(
                    AuditFindings.of(flaw, seen, Ids.of("f", subject.type(), subject.id(), flaw.reason(), now), now),
                    now);
        } else {
            keep(inquiry.read(dossier.at(), serverId, first).dueIn(grace, first.at()));
        }
    }

    /** Whether the flaw may be passing, planned, or already told of by another finding. */
    private boolean isInDoubt(Dossier dossier, Seen seen, Scene scene) {
        String serverId = Belongings.ownerOf(dossier);
        var ground = scene.ground();
        return !scene.sees(null)
                || scene.passed(dossier.at(), Patience.HANDOVER)
                || isBusy(serverId)
                || findings.open(Subject.Type.VOLUME, dossier.subject().id()).isPresent()
                || (serverId != null && dossier.snapshot() != null && ledger.exits.get(serverId) != null)
                || Stream.concat(Stream.ofNullable(Belongings.hostOf(dossier)), seen.guestOn().stream())
                        .anyMatch(host -> ground.isSilenced(ServiceId.compute(host)) || ground.isHostInDoubt(host));
    }

    private boolean isBusy(@Nullable String serverId) {
        return serverId != null
                && (ledger.tracks.find(serverId).flatMap(Track::current).isPresent()
                        || findings.open(Subject.Type.SERVER, serverId).isPresent());
    }

    /** Two looks may each fall into the middle of a different request. */
    private boolean wasAskedSince(@Nullable String serverId, Instant when) {
        return serverId != null
                && ledger.tracks.find(serverId).stream()
                        .flatMap(track -> track.requests().stream())
                        .anyMatch(request -> request.startedAt().isAfter(when));
    }
}
