package org.tiercel.core.cloud;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code os-instance-actions}.
 *
 * @param projectId the project of the caller who asked; null where Nova asked itself
 * @param startedAt by Tiercel's clock
 * @param steps empty while no service has begun it
 */
public record ServerAction(
        String name, String requestId, @Nullable String projectId, Instant startedAt, List<Step> steps) {

    /** The events of one handler: one for each time that it has begun. */
    public List<Step> runsOf(@Nullable String handler) {
        return steps.stream().filter(step -> step.name().equals(handler)).toList();
    }

    /** Whether each handler that began has returned. Nova records every end of one handler in the same one of its events. */
    public boolean hasEnded() {
        return steps.stream().allMatch(step -> runsOf(step.name()).stream().anyMatch(Step::finished));
    }

    /** One of the action's events, such as {@code compute_stop_instance}. */
    public record Step(String name, @Nullable String host, boolean finished, boolean failed) {
        /** For one that has not failed. */
        public Step(String name, @Nullable String host, boolean finished) {
            this(name, host, finished, false);
        }
    }
}
