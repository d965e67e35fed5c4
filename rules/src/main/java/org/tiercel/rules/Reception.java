package org.tiercel.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much of one spy's log has taken effect.
 *
 * @param applied the last number taken from each of its recent logs, the present one first
 * @param shown the last number of the present log that the host's layers reflect; a beat can run ahead of the log
 * @param shownAt when the report that last set the layers was sent
 * @param leftRun the run that said goodbye, if no other has been heard since
 */
record Reception(
        List<Applied> applied,
        long shown,
        Instant shownAt,
        @Nullable String leftRun) {
    static final Reception NONE = new Reception(List.of(), 0, Instant.EPOCH, null);
    private static final int LOGS_KEPT = 8;

    record Applied(String log, long number) {}

    Reception reading(String log) {
        if (!applied.isEmpty() && applied.get(0).log().equals(log)) {
            return this;
        }
        var known = applied.stream()
                .filter(old -> old.log().equals(log))
                .findFirst()
                .orElse(new Applied(log, 0));
        var logs = Stream.concat(Stream.of(known), applied.stream())
                .distinct()
                .limit(LOGS_KEPT)
                .toList();
        return new Reception(logs, known.number(), shownAt, leftRun);
    }

    long last() {
        return applied.get(0).number();
    }

    Reception having(long number) {
        var logs = new ArrayList<>(applied);
        logs.set(0, new Applied(applied.get(0).log(), number));
        return new Reception(List.copyOf(logs), shown, shownAt, leftRun);
    }

    Reception showing(long number, Instant sentAt) {
        return new Reception(applied, number, sentAt, leftRun);
    }

    Reception left(@Nullable String run) {
        return new Reception(applied, shown, shownAt, run);
    }

    /** Whether every happening that a beat has told of has come. */
    boolean isCaughtUp() {
        return !applied.isEmpty() && last() >= shown;
    }
}
