package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.rules.Mark.Kind;

/** The longest that a compute went without a sign of progress in one step of a request: what a deadline limits. */
record Lap(String step, ServiceId owner, Instant endedAt, Duration took) {
    /** Empty unless the bus showed the request reach, at the first attempt, the end that was asked for. */
    static List<Lap> of(Track track, Request request, Instant end) {
        Instant deletedAt = track.deletedAt();
        boolean cutShort = request.operation() != Operation.DELETE && deletedAt != null && !deletedAt.isAfter(end);
        if (cutShort || !request.isWitnessed() || request.marks().stream().anyMatch(Lap::isBadSign)) {
            return List.of();
        }
        var laps = new TreeMap<String, Lap>();
        var marks = request.marks();
        for (int next = 1; next < marks.size() && !marks.get(next).at().isAfter(end); next++) {
            var position = Position.of(new Request(request.operation(), request.id(), marks.subList(0, next)));
            Instant at = marks.get(next).at();
            ServiceId owner = position.owner();
            if (owner != null && isAtCompute(position)) {
                laps.merge(
                        position.step(),
                        new Lap(position.step(), owner, at, Duration.between(position.since(), at)),
                        (one, other) -> one.took().compareTo(other.took()) >= 0 ? one : other);
            }
        }
        return List.copyOf(laps.values());
    }

    static boolean isAtCompute(Position position) {
        ServiceId owner = position.owner();
        return position.phase() == Position.Phase.WORKING && owner != null && owner.isCompute();
    }

    /** The API tells that a request is over, but not since when, nor always how. */
    private static boolean isBadSign(Mark mark) {
        String name = mark.name();
        return mark.is(Kind.OVER, Kind.LINGERS)
                || mark.attempt() > 1
                || name.endsWith("error")
                || name.endsWith(" failed")
                || name.contains("rollback");
    }
}
