package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.cloud.Server;

/** The state in which each request leaves a server when it succeeds. */
final class Ends {
    private Ends() {}

    /** @param server null for one that is gone */
    static boolean isReached(Finding finding, @Nullable Server server) {
        Operation operation = requireNonNull(finding.operation());
        if (server == null) {
            return operation == Operation.DELETE;
        }
        String state = server.vmState();
        return switch (operation) {
            case DELETE -> state.equals("soft-delete");
            case CREATE, RESTORE, START, REBOOT, UNPAUSE, RESUME, UNRESCUE, UNSHELVE -> state.equals(Repairs.ACTIVE);
            case STOP -> state.equals("stopped");
            case PAUSE -> state.equals("paused");
            case SUSPEND -> state.equals("suspended");
            case RESCUE -> state.equals("rescued");
            case SHELVE -> state.startsWith("shelved");
            case SHELVE_OFFLOAD -> state.equals("shelved_offloaded");
            case RESIZE, MIGRATE -> state.equals("resized");
            // Its cast goes to the source, and a rollback leaves it there.
            case LIVE_MIGRATE ->
                !state.equals(Repairs.ERROR) && !Look.computeOf(finding).equals(Optional.ofNullable(server.host()));
            default -> !state.equals(Repairs.ERROR) && !state.equals("resized");
        };
    }
}
