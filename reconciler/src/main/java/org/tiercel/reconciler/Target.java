package org.tiercel.reconciler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Remedy} remembers from its look. */
record Target(
        String host,
        @Nullable Incarnation process,
        @Nullable String serviceId,
        @Nullable Move move,
        @Nullable Chore chore,
        @Nullable Integer revision) {
    Target(
            String host,
            @Nullable Incarnation process,
            @Nullable String serviceId,
            @Nullable Move move,
            @Nullable Chore chore) {
        this(host, process, serviceId, move, chore, null);
    }

    /** @param revision that which has drifted */
    static Target stack(int revision) {
        return new Target("", null, null, null, null, revision);
    }

    /** @param id the one incarnation that may be restarted */
    record Incarnation(String layer, String id, boolean wedged) {}

    /** @param earlier the ids of the migrations that the server had before the call */
    record Move(int priority, boolean stopped, List<String> earlier) {}

    static Target compute(String host, @Nullable String serviceId) {
        return new Target(host, null, serviceId, null, null);
    }

    /** @param host empty where the resource is on none */
    static Target of(String host, Chore chore) {
        return new Target(host, null, null, null, chore);
    }

    int priority() {
        return move == null ? 0 : move.priority();
    }
}
