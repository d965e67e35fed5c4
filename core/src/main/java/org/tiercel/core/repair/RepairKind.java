package org.tiercel.core.repair;

import java.util.Optional;

/** The repairs that Tiercel knows. Each has its own mode. */
public enum RepairKind {
    /** Publishes a lost cast again. Where it is possible, it takes the place of the repairs that reset. */
    REDELIVER,
    FINISH_STOP,
    FINISH_START,
    FINISH_REBOOT,
    FINISH_DELETE,
    /** Clears the task of any other request, and asks again. */
    REPEAT_REQUEST,
    /** Clears the task, and leaves the server in the state that is true of it. */
    ABANDON_REQUEST,
    FAIL_BUILD,
    /** Never automatic, whatever its mode. */
    DELETE_BUILD_REQUEST,
    FAIL_VOLUME,
    FINISH_VOLUME_DELETE,
    FINISH_VOLUME_EXTEND,
    RELEASE_ATTACHMENT,
    DELETE_PORT,
    /** Never automatic, whatever its mode. */
    RELEASE_FLOATING_IP,
    FREE_ALLOCATION,
    MOVE_ALLOCATION,
    DELETE_IMAGE,
    END_GUEST,
    /** Brings a server's state into line with its guest. */
    MATCH_GUEST,
    /** Asks again for a delete that failed half-way. */
    RETRY_DELETE,
    RESTART_SERVICE,
    DISABLE_COMPUTE,
    ENABLE_COMPUTE,
    /** Cuts the host's power, and then forces its compute down. */
    FENCE_HOST,
    EVACUATE,
    READMIT_HOST,
    /** Makes again what a stack has lost. Never automatic, whatever its mode. */
    RESTORE_STACK;

    /** Whether it waits for approval even where its mode is {@code auto}. */
    public boolean isNeverAutomatic() {
        return danger().isPresent();
    }

    /** Why it is never automatic. */
    public Optional<String> danger() {
        return switch (this) {
            case DELETE_BUILD_REQUEST -> Optional.of("it deletes a server that nobody asked to delete");
            case RELEASE_FLOATING_IP -> Optional.of("another project may get the address");
            case RESTORE_STACK -> Optional.of("what is gone may have been deleted on purpose");
            default -> Optional.empty();
        };
    }
}
