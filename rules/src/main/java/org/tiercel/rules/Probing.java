package org.tiercel.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Words;

/**
 * A service's latest probe, and how long it has been so.
 *
 * @param since when the first probe of the present run began: of good ones, of unbound ones, or of other failures
 * @param everGood whether Tiercel has known the service to work
 * @param answeredAt when the last ping began that it answered, by either way
 * @param busWorked whether another service answered before the last two pings, and again while the last one waited;
 *     otherwise a ping that gets no answer may say more of the broker than of its receiver
 * @param sharedUntil up to when its queue may have had a second consumer; null if no probe has shown one
 */
record Probing(
        Event.Probe last,
        Instant since,
        boolean everGood,
        Instant answeredAt,
        boolean busWorked,
        @Nullable Instant sharedUntil) {
    /** @param witness the last service to answer on the same bus, of those that have been answering for a while */
    static Probing after(@Nullable Probing before, Event.Probe probe, @Nullable Probing witness) {
        boolean busWorked = witness != null
                && witness.hasAnsweredSince(probe.beganAt())
                && Patience.passed(witness.since, Patience.PING, probe.beganAt());
        boolean answered = probe.outcome() == Event.Probe.Outcome.ANSWERED || isUnbound(probe);
        Instant sharedUntil = sharedUntil(before, probe);
        if (before == null) {
            return new Probing(
                    probe,
                    probe.beganAt(),
                    isGood(probe),
                    answered ? probe.beganAt() : Instant.EPOCH,
                    busWorked,
                    sharedUntil);
        }
        if (!probe.beganAt().isAfter(before.last.beganAt())) {
            return before;
        }
        boolean sameRun = isGood(probe) == before.isGood() && isUnbound(probe) == isUnbound(before.last);
        return new Probing(
                probe,
                sameRun ? before.since : probe.beganAt(),
                before.everGood || isGood(probe),
                answered ? probe.beganAt() : before.answeredAt,
                busWorked,
                sharedUntil);
    }

    private static @Nullable Instant sharedUntil(@Nullable Probing before, Event.Probe probe) {
        if (probe.consumers() > 1 || (before != null && before.last.consumers() > 1)) {
            return probe.at();
        }
        return before == null ? null : before.sharedUntil;
    }

    private static boolean isGood(Event.Probe probe) {
        return probe.outcome() == Event.Probe.Outcome.ANSWERED || probe.outcome() == Event.Probe.Outcome.NOT_PINGED;
    }

    private static boolean isUnbound(Event.Probe probe) {
        return probe.outcome() == Event.Probe.Outcome.UNBOUND;
    }

    boolean isGood() {
        return isGood(last);
    }

    boolean isUnbound() {
        return isUnbound(last);
    }

    /** Whether the probe before the last ended in the same way. */
    boolean isRepeated() {
        return since.isBefore(last.beganAt());
    }

    /** Whether it has been answering for longer than a ping takes to fail. */
    boolean isWitness() {
        return last.outcome() == Event.Probe.Outcome.ANSWERED && Patience.passed(since, Patience.PING, last.beganAt());
    }

    boolean isGoodSince(Instant when) {
        return isGood() && last.beganAt().isAfter(when);
    }

    boolean hasAnsweredSince(Instant when) {
        return last.outcome() == Event.Probe.Outcome.ANSWERED && last.beganAt().isAfter(when);
    }

    /** The broker drops a frozen worker, which keeps what it has taken, so the count of the moment does not tell. */
    boolean hasHadOneWorkerSince(Instant when) {
        return last.consumers() == 1 && (sharedUntil == null || sharedUntil.isBefore(when));
    }

    String describe() {
        String queue = last.service().queue();
        return switch (last.outcome()) {
            case ANSWERED -> "it answered a ping; the queue %s held %s".formatted(queue, waiting());
            case UNBOUND ->
                "it answered a ping put straight into the queue %s, but none sent through the exchange"
                        .formatted(queue);
            case UNANSWERED -> "it did not answer a ping, though the queue %s has a consumer".formatted(queue);
            case NO_CONSUMER -> "the queue %s has no consumer, and holds %s".formatted(queue, waiting());
            case NO_QUEUE -> "the queue %s does not exist".formatted(queue);
            case NOT_PINGED -> "the queue %s has a consumer, and holds %s".formatted(queue, waiting());
        };
    }

    private String waiting() {
        return Words.count(last.waiting(), "message");
    }

    Evidence evidence() {
        boolean pinged = last.consumers() > 0 && last.outcome() != Event.Probe.Outcome.NOT_PINGED;
        return new Evidence(
                last.at(), pinged ? Evidence.Source.PING : Evidence.Source.QUEUE, last.service() + ": " + describe());
    }
}
