package org.tiercel.core.audit;

import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.Act;

/**
 * One call that mends a resource.
 *
 * @param id what goes into the act's path
 * @param body takes the place of the act's own, where the call depends on what was read
 */
public record Fix(Act act, String id, @Nullable String body) {
    public static Fix of(Act act, String id) {
        return new Fix(act, id, null);
    }

    /** The exact call, for whoever approves it. */
    public String describe() {
        return body == null
                ? act.describe(id)
                : "%s %s %s %s".formatted(act.service(), act.method(), act.path(id), body);
    }
}
