package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;

/**
 * A layer's automatic restarts within the window.
 *
 * @param times oldest first
 */
record RestartHistory(Recovery recovery, List<Instant> times) {
    static RestartHistory before(Entry restart, List<Entry> entries, Recovery recovery, Instant now) {
        var times = entries.stream()
                .filter(other ->
                        other.is(RepairKind.RESTART_SERVICE) && !other.id().equals(restart.id()))
                .filter(other -> other.subjectId().equals(restart.subjectId()))
                .filter(other -> other.hasActed() && !other.isApproved())
                .map(other -> requireNonNull(other.call(0).sentAt()))
                .filter(now.minus(recovery.restartWindow())::isBefore)
                .sorted()
                .toList();
        return new RestartHistory(recovery, times);
    }

    Optional<String> doubt() {
        return times.size() < recovery.restarts()
                ? Optional.empty()
                : Optional.of("it has had its %s within %s"
                        .formatted(
                                Words.count(recovery.restarts(), "automatic restart"),
                                Words.of(recovery.restartWindow())));
    }

    Instant notBefore() {
        return times.isEmpty()
                ? Instant.MIN
                : times.get(times.size() - 1)
                        .plus(recovery.backOff().multipliedBy(1L << Math.min(times.size() - 1, 20)));
    }
}
