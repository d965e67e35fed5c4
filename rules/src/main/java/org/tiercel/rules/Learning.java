package org.tiercel.rules;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.tiercel.core.Operation;

/**
 * Which deadlines Tiercel may fit to the cloud, and within what bounds.
 *
 * @param fixed the operations that keep their configured deadline
 */
public record Learning(Set<Operation> fixed, Duration least, Duration most) {
    /** A guest that ignores a soft reboot gets two minutes from Nova, however fast the others are. */
    public static final Learning DEFAULT = new Learning(Set.of(), Duration.ofMinutes(3), Duration.ofHours(2));

    UsualTime.Bounds bounds(Operation operation, String step, Duration configured) {
        if (fixed.contains(operation)) {
            return new UsualTime.Bounds(configured, configured, configured);
        }
        return variesWithSize(operation, step)
                ? new UsualTime.Bounds(configured, configured, Collections.max(List.of(configured, most)))
                : new UsualTime.Bounds(least, configured, most);
    }

    /** It may copy an image, a disk or memory, so a hundred small servers say nothing of one large one. */
    private static boolean variesWithSize(Operation operation, String step) {
        return switch (operation) {
            case CREATE -> !step.equals("networking");
            case DELETE, RESTORE, START, STOP, REBOOT, PAUSE, UNPAUSE, UNRESCUE, ATTACH_INTERFACE, DETACH_INTERFACE ->
                false;
            default -> true;
        };
    }
}
