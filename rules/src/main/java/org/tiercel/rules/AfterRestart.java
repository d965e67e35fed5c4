package org.tiercel.rules;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Operation;

/** What a nova-compute that starts does about a request that it had, by {@code _init_instance} in Nova's manager. */
final class AfterRestart {
    private static final String NOTHING =
            "That does not end the request, which can be dealt with once the compute is back.";

    private AfterRestart() {}

    /**
     * A sentence to follow "Start the compute."
     *
     * @param vmState null where only the bus has shown the server
     */
    static String outlook(Operation operation, @Nullable String vmState, String task) {
        if (isPassedOver(operation, vmState, task)) {
            return NOTHING;
        }
        return switch (task) {
            case "deleting" -> "Nova then deletes the server.";
            case "powering-off" -> "Nova then stops the server.";
            case "powering-on" -> "Nova then starts the server.";
            case "reboot_pending", "reboot_pending_hard", "reboot_started", "reboot_started_hard" ->
                "Nova then ends the reboot, by a hard one if the guest is off.";
            case "pausing" -> "Nova then clears the task if the guest still runs, and otherwise leaves it.";
            case "unpausing" -> "Nova then ends the request, unless the guest is off.";
            case "image_snapshot_pending", "image_snapshot", "image_pending_upload", "image_uploading" ->
                "Nova then clears the task, and does not finish the image.";
            case "rebuilding", "rebuild_block_device_mapping", "rebuild_spawning", "spawning" ->
                "Nova then sets the server to ERROR.";
            case "resize_migrating" -> "Nova then rolls the move back.";
            case "resize_prep", "migrating" -> "Nova then clears the task, if that is the server's own compute.";
            default -> NOTHING;
        };
    }

    /** An evacuation's destination does not have the server until the end, and the task of a port's request is another's. */
    private static boolean isPassedOver(Operation operation, @Nullable String vmState, String task) {
        return operation == Operation.EVACUATE
                || !OperationTable.of(operation).setsTask()
                || "soft-delete".equals(vmState)
                || ("error".equals(vmState)
                        && !Set.of("deleting", "resize_migrating").contains(task));
    }
}
