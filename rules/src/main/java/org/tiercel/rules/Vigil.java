package org.tiercel.rules;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;

/**
 * The inquiry into a host whose spy has fallen silent.
 *
 * @param since when it became suspect
 * @param alive the last sign of life that a peer got
 * @param misses the failures to reach it since then, by peers that have reached it before
 * @param revivedAt when it last showed life after it had been unreachable
 * @param togetherAt when it was last one of a mass of silent hosts
 */
record Vigil(
        String host,
        Instant since,
        Instant askedAt,
        int rounds,
        Event.@Nullable Peered alive,
        List<Event.Peered> misses,
        @Nullable Verdict verdict,
        @Nullable Instant togetherAt,
        @Nullable Instant revivedAt) {
    private static final int MISSES_KEPT = 8;

    enum Verdict {
        /** It lives, and Tiercel cannot hear its spy. */
        CUT_OFF,
        /** Its spy is silent, and the host lives or cannot be asked. */
        SPY_SILENT,
        /** Nothing reaches it, and nothing comes from it. */
        UNREACHABLE
    }

    static Vigil begin(String host, Instant now) {
        return new Vigil(host, now, Instant.EPOCH, 0, null, List.of(), null, null, null);
    }

    Vigil asked(Instant now) {
        return new Vigil(host, since, now, rounds + 1, alive, misses, verdict, togetherAt, revivedAt);
    }

    Vigil reached(Event.Peered peered) {
        if (alive != null && alive.askedAt().isAfter(peered.askedAt())) {
            return this;
        }
        var later = misses.stream().filter(miss -> isWellAfter(miss, peered)).toList();
        boolean revived = verdict == Verdict.UNREACHABLE;
        return new Vigil(
                host,
                since,
                askedAt,
                rounds,
                peered,
                later,
                revived ? null : verdict,
                togetherAt,
                revived ? peered.at() : revivedAt);
    }

    Vigil missed(Event.Peered peered) {
        if (peered.askedAt().isBefore(since) || (alive != null && !isWellAfter(peered, alive))) {
            return this;
        }
        var all = Stream.concat(misses.stream(), Stream.of(peered)).distinct().toList();
        return new Vigil(
                host,
                since,
                askedAt,
                rounds,
                alive,
                all.subList(Math.max(0, all.size() - MISSES_KEPT), all.size()),
                verdict,
                togetherAt,
                revivedAt);
    }

    /** Of a later round, that is. */
    private static boolean isWellAfter(Event.Peered one, Event.Peered other) {
        return Patience.passed(other.askedAt(), Patience.PEER_ROUND.dividedBy(2), one.askedAt());
    }

    /** Whether so many peers have lately failed to reach it, over more than one round. */
    boolean isMissedBy(int peers, Instant now) {
        var recent = misses.stream()
                .filter(miss -> !Patience.passed(miss.askedAt(), Patience.SILENCE, now))
                .toList();
        return recent.stream().map(Event.Peered::peer).distinct().count() >= peers
                && recent.stream().anyMatch(miss -> isWellAfter(miss, recent.get(0)));
    }

    /** Whether so many peers failed in the round that has just ended: an older failure says little of the present. */
    boolean wasJustMissedBy(int peers, Instant now) {
        return misses.stream()
                        .filter(miss -> !Patience.passed(miss.askedAt(), Patience.PEER_ROUND.multipliedBy(3), now))
                        .map(Event.Peered::peer)
                        .distinct()
                        .count()
                >= peers;
    }

    Vigil judged(@Nullable Verdict news) {
        return new Vigil(host, since, askedAt, rounds, alive, misses, news, togetherAt, revivedAt);
    }

    Vigil together(Instant now) {
        return new Vigil(host, since, askedAt, rounds, alive, misses, null, now, revivedAt);
    }

    /** It stays so for a while after the mass has thinned, since hosts come back one by one. */
    boolean isTogether(Instant now) {
        return togetherAt != null && !Patience.passed(togetherAt, Patience.STRAGGLERS, now);
    }

    boolean accountsForLayers(Instant now) {
        return verdict == null
                || verdict == Verdict.UNREACHABLE
                || isTogether(now)
                || (revivedAt != null && !Patience.passed(revivedAt, Patience.BOOT, now));
    }

    Instant latest() {
        var answers = Stream.concat(Stream.ofNullable(alive), misses.stream()).map(Event.Peered::at);
        return Stream.concat(answers, Stream.of(since, askedAt))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** After Tiercel's clock has gone back, the evidence is gathered anew. */
    Vigil rewound(Instant now) {
        return new Vigil(host, now, Instant.EPOCH, 0, null, List.of(), verdict, togetherAt == null ? null : now, null);
    }
}
