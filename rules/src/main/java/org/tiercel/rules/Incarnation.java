package org.tiercel.rules;

import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.spy.Watched;

/**
 * The latest process of a layer that a spy watches.
 *
 * @param since when it came into its present condition, or exited
 * @param live whether a report that had not been held up bears this out, so that it is no mere history
 * @param answered whether this process is known to have answered a ping
 * @param end that of this process, or else of the one before it
 * @param told the last process whose death has had a finding
 * @param note the last that befell one of its workers
 */
record Incarnation(
        String host,
        Watched seen,
        Instant since,
        Instant foundAt,
        boolean live,
        boolean answered,
        @Nullable End end,
        String told,
        @Nullable Evidence note) {

    /**
     * @param at no earlier than the exit, and as close to it as is known
     * @param outlived whether something has answered in its place, out of the spy's sight
     */
    record End(Watched last, Instant at, boolean outlived) {}

    static Incarnation after(@Nullable Incarnation before, String host, Watched now, Instant at, boolean live) {
        End end = now.condition().lives() || now.process().isEmpty() ? null : new End(now, at, false);
        if (before == null) {
            return new Incarnation(host, now, at, at, live, false, end, "", null);
        }
        // The spy may come back to a process that it had only lost sight of, but none comes back from its exit.
        if (before.isPast(now) && before.end != null && before.end.last().condition() != Watched.Condition.ABSENT) {
            return before;
        }
        if (!before.seen.process().equals(now.process())) {
            return new Incarnation(
                    host, now, at, at, live, false, end == null ? before.ended(at) : end, before.told, null);
        }
        // Later word of how it ended does not move its exit.
        boolean hadEnded = !before.seen.condition().lives();
        Instant since = before.seen.condition() == now.condition() || (hadEnded && end != null) ? before.since : at;
        End latest = end == null
                ? before.end
                : new End(now, since, before.seen.process().equals(before.told) && before.isOutlived());
        return new Incarnation(
                host,
                now,
                since,
                before.foundAt,
                live || (before.live && since.equals(before.since)),
                before.answered,
                latest,
                before.told,
                before.note);
    }

    /** A beat can show a change before the log tells what led to it. */
    boolean isPast(Watched news) {
        boolean same = seen.process().equals(news.process());
        return same
                ? !seen.condition().lives()
                        && (news.condition().lives()
                                // A spy that was killed before it could note a planned stop finds only that the process
                                // is gone.
                                || (is(Watched.Condition.STOPPED) && news.condition() == Watched.Condition.VANISHED))
                : end != null && end.last().process().equals(news.process());
    }

    /** A process that is followed by another, with no word of its end, may live on out of the spy's sight. */
    private @Nullable End ended(Instant at) {
        return seen.condition().lives()
                ? new End(
                        new Watched(seen.layer(), seen.process(), Watched.Condition.ABSENT, "it was replaced", false),
                        at,
                        false)
                : end;
    }

    String id() {
        return Layer.id(seen.layer(), host);
    }

    Subject subject() {
        return new Subject(Subject.Type.SERVICE, id(), seen.layer() + " on " + host);
    }

    ServiceId service() {
        return new ServiceId(seen.layer(), host);
    }

    boolean is(Watched.Condition condition) {
        return seen.condition() == condition;
    }

    boolean isStarting() {
        return is(Watched.Condition.RUNNING) && !answered;
    }

    Incarnation answering() {
        return new Incarnation(host, seen, since, foundAt, live, true, end, told, note);
    }

    boolean isOutlived() {
        return end != null && end.outlived();
    }

    Incarnation outlived() {
        return new Incarnation(
                host,
                seen,
                since,
                foundAt,
                live,
                answered,
                end == null ? null : new End(end.last(), end.at(), true),
                told,
                note);
    }

    Incarnation telling(String process) {
        return new Incarnation(host, seen, since, foundAt, live, answered, end, process, note);
    }

    Incarnation noting(Evidence news) {
        return new Incarnation(host, seen, since, foundAt, live, answered, end, told, news);
    }

    Incarnation rewound(Instant now) {
        End ended = end == null ? null : new End(end.last(), Patience.earlier(end.at(), now), end.outlived());
        return new Incarnation(
                host,
                seen,
                Patience.earlier(since, now),
                Patience.earlier(foundAt, now),
                live,
                answered,
                ended,
                told,
                note);
    }

    /** Its own or its predecessor's, and its workers' last. */
    Stream<Evidence> crashes() {
        var own = Stream.ofNullable(end)
                .filter(known -> known.last().condition().died())
                .map(known -> new Evidence(
                        known.at(), Evidence.Source.SPY, known.last().detail()));
        return Stream.concat(own, Stream.ofNullable(note))
                .map(crash -> new Evidence(crash.at(), crash.source(), subject().name() + ": " + crash.text()));
    }

    Evidence evidence() {
        return new Evidence(since, Evidence.Source.SPY, subject().name() + ": " + seen.detail());
    }
}
