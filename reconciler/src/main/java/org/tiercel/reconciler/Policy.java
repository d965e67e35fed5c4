package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import org.tiercel.core.Operation;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;

/**
 * How far the operator lets repairs go.
 *
 * @param modes has every kind
 * @param perMinute how many automatic repairs may start
 * @param verifyWithin how long each operation may take, once it has been issued again
 */
public record Policy(
        Map<RepairKind, RepairMode> modes,
        int perMinute,
        Duration maxIntentAge,
        Map<Operation, Duration> verifyWithin,
        Recovery recovery) {

    RepairMode mode(RepairKind kind) {
        return requireNonNull(modes.get(kind));
    }
}
