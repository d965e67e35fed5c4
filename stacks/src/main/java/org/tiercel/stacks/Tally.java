package org.tiercel.stacks;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.repair.Steering.Refusal;

/**
 * Tells whether Kafka's revision of a stack is the one that ZooKeeper's records were made for. After a restore of one
 * store alone it is not, and to build it would delete what it does not know, or make again what stands.
 */
final class Tally {
    record Stamp(int number, Instant at) {
        static Stamp of(Revision revision) {
            return new Stamp(
                    revision.number(), Instant.ofEpochMilli(revision.at().toEpochMilli()));
        }
    }

    /** @param next one that may or may not have reached Kafka */
    record Count(@Nullable Stamp built, @Nullable Stamp next) {}

    private final TopologyLog log;
    private final Observed observed;
    private final Shelf<Count> counts;

    Tally(TopologyLog log, Observed observed) {
        this.log = log;
        this.observed = observed;
        counts = observed.counts();
    }

    /** Those that either store knows. */
    List<Revision> latest() {
        return Stream.concat(log.all().stream().map(Revision::stack), counts.under("").keySet().stream())
                .distinct()
                .sorted()
                .map(log::of)
                .toList();
    }

    synchronized boolean agrees(String stack) {
        Revision latest = log.of(stack);
        Stamp stamp = Stamp.of(latest);
        return counts.get(stack)
                .map(count -> stamp.equals(count.built()) || stamp.equals(count.next()))
                .orElseGet(() -> latest.marks().isEmpty() || latest.aim() == Revision.Aim.BY_HEAT);
    }

    /** Above any that either store has known, since a record names the revision in which it failed. */
    synchronized int nextNumber(String stack) {
        int latest = log.of(stack).number();
        return 1
                + (agrees(stack)
                        ? latest
                        : counts.get(stack).stream()
                                .flatMap(count -> Stream.of(count.built(), count.next()))
                                .filter(Objects::nonNull)
                                .mapToInt(Stamp::number)
                                .reduce(latest, Math::max));
    }

    /** @return whether the revision may be acted on */
    synchronized boolean begin(Revision latest) throws IOException {
        String stack = latest.stack();
        Stamp stamp = Stamp.of(latest);
        if (!stamp.equals(Stamp.of(log.of(stack))) || !agrees(stack)) {
            return false;
        }
        Optional<Stamp> next = counts.get(stack).map(Count::next);
        if (next.isEmpty() || next.get().equals(stamp)) {
            boolean gone =
                    latest.aim() == Revision.Aim.DOWN && observed.of(stack).isEmpty();
            counts.put(stack, gone ? null : new Count(stamp, null));
        }
        return true;
    }

    void append(Revision revision) throws Refusal {
        try {
            announce(revision);
        } catch (IOException e) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "nothing was changed. " + e.getMessage());
        }
        log.append(revision);
    }

    private synchronized void announce(Revision revision) throws IOException {
        String stack = revision.stack();
        Stamp built = agrees(stack)
                ? Stamp.of(log.of(stack))
                : counts.get(stack).map(Count::built).orElse(null);
        counts.put(stack, new Count(built, Stamp.of(revision)));
    }
}
