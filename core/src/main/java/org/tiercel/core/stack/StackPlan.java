package org.tiercel.core.stack;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code up} would do.
 *
 * @param notes what the operator should know, such as a soft constraint that is not kept
 */
public record StackPlan(String stack, List<Change> changes, List<String> notes) {
    public enum Action {
        CREATE,
        UPDATE,
        REPLACE,
        DELETE,
        KEEP
    }

    /**
     * @param losesData or, of a floating IP, its address
     * @param place the host or back end; null where OpenStack's scheduler chooses
     */
    public record Change(
            String resource,
            String type,
            Action action,
            String why,
            boolean losesData,
            @Nullable String place) {}
}
