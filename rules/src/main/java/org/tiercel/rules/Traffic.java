package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Ids;
import org.tiercel.core.ServiceId;

/**
 * How far a service has come in the casts sent to it, whatever their operation.
 *
 * @param recent casts and receipts that wait for their other half
 * @param begun when the latest cast that it has begun was sent
 * @param begunBuild the same, for builds alone
 */
record Traffic(
        List<Half> recent,
        @Nullable Instant begun,
        @Nullable Instant begunBuild) {
    static final Traffic NONE = new Traffic(List.of(), null, null);
    private static final int KEPT = 32;

    /** @param castAt null for a receipt */
    record Half(String key, @Nullable Instant castAt, boolean build) {}

    Traffic cast(Event.Cast cast) {
        return with(new Half(
                key(cast, cast.receiver(), OperationTable.handlerOf(cast.method())),
                cast.at(),
                cast.method().equals(OperationTable.BUILD_CAST)));
    }

    Traffic receipt(Event.Receipt receipt) {
        return with(new Half(key(receipt, receipt.service(), receipt.handler()), null, false));
    }

    /** One request can bring a compute several casts, and calls too. */
    private static String key(Event.Progress event, ServiceId service, String handler) {
        return Ids.of("c", event.server().id(), String.valueOf(event.requestId()), service.isCompute() ? handler : "");
    }

    private Traffic with(Half half) {
        var halves = new ArrayList<>(recent);
        var same =
                halves.stream().filter(other -> other.key().equals(half.key())).toList();
        if (same.stream().anyMatch(other -> (other.castAt() == null) == (half.castAt() == null))) {
            return this;
        }
        halves.add(half);
        var kept = List.copyOf(halves.subList(Math.max(0, halves.size() - KEPT), halves.size()));
        if (same.isEmpty()) {
            return new Traffic(kept, begun, begunBuild);
        }
        Half cast = half.castAt() == null ? same.get(0) : half;
        Instant sent = requireNonNull(cast.castAt());
        return new Traffic(kept, latest(begun, sent), cast.build() ? latest(begunBuild, sent) : begunBuild);
    }

    private static Instant latest(@Nullable Instant known, Instant news) {
        return known == null ? news : Patience.later(known, news);
    }

    boolean hasBegunCastAfter(Instant when) {
        return begun != null && begun.isAfter(when);
    }

    boolean hasBegunBuildAfter(Instant when) {
        return begunBuild != null && begunBuild.isAfter(when);
    }
}
