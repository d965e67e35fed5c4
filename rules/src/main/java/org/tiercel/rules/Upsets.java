package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Subject;

/** Remembers where and when something was wrong, so that nothing is learned from there and then. */
final class Upsets {
    /** Covers what follows a finding's end: the rest of its repair, and the backlog of a service that is back. */
    private static final Duration AFTERMATH = Duration.ofMinutes(5);

    private static final Duration MEMORY = Duration.ofHours(6);

    /** In place of a finding's id. Only the last end counts, so a place that keeps failing takes no more room. */
    private static final String LAST_ENDED = "ended";

    /** @param endedAt null while the finding is open */
    record Upset(@Nullable Instant endedAt) {}

    private final Ledger ledger;

    Upsets(Ledger ledger) {
        this.ledger = ledger;
    }

    void note(FindingChange change) {
        Finding finding = change.finding();
        Subject subject = finding.subject();
        String place = switch (subject.type()) {
            case SERVER, HOST, BUS, CLOUD -> subject.id();
            // Any layer of a host can hold its compute up.
            case SERVICE -> subject.id().substring(subject.id().indexOf(':') + 1);
            default -> null;
        };
        if (place == null) {
            return;
        }
        String key = Ledger.key(place, finding.id());
        if (finding.isOpen()) {
            ledger.upsets.put(key, new Upset(null));
            return;
        }
        ledger.upsets.remove(key);
        String last = Ledger.key(place, LAST_ENDED);
        Instant before = ledger.upsets.find(last).map(Upset::endedAt).orElse(Instant.MIN);
        ledger.upsets.put(last, new Upset(Patience.later(before, change.at())));
    }

    /** @param place a server, a host, a bus or the cloud */
    boolean wasCalm(String place, Instant since, Instant now) {
        Instant from = since.minus(AFTERMATH);
        return !Patience.passed(from, MEMORY, now)
                && ledger.upsets.startingWith(Ledger.key(place, "")).stream()
                        .allMatch(upset ->
                                upset.endedAt() != null && upset.endedAt().isBefore(from));
    }

    void forgetOld(Instant now) {
        ledger.upsets.replaceIf(
                upset -> upset.endedAt() != null && Patience.passed(upset.endedAt(), MEMORY, now), upset -> null);
        ledger.upsets.replaceIf(
                upset -> upset.endedAt() != null && Patience.isAhead(upset.endedAt(), now), upset -> new Upset(now));
    }
}
