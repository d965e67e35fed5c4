package org.tiercel.stacks;

import java.time.Duration;
import java.time.Instant;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.Stacks;

/**
 * The last plan that someone was given. An {@code up} that follows at once need not read the cloud again.
 *
 * @param logLength of the topology log, when it was made
 */
record Shown(Stacks.Source source, Planner.Planned planned, long logLength, Instant at) {
    private static final Duration FRESH_FOR = Duration.ofSeconds(2);

    /** Never for a plan that touches what stands: whether data is lost is decided by a fresh read. */
    boolean stillHolds(String stack, Stacks.Source given, TopologyLog log, Instant now) {
        return planned.revision().stack().equals(stack)
                && source.equals(given)
                && log.length() == logLength
                && now.isBefore(at.plus(FRESH_FOR))
                && planned.plan().changes().stream().allMatch(change -> change.action() == StackPlan.Action.CREATE);
    }
}
