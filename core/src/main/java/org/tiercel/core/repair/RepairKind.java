package org.tiercel.core.repair;

/** The repairs that Tiercel knows. Each has its own mode. */
public enum RepairKind {
    FINISH_STOP,
    FINISH_START,
    FINISH_REBOOT,
    FINISH_DELETE,
    FAIL_BUILD,
    /** Never automatic, whatever its mode. */
    DELETE_BUILD_REQUEST,
    RESTART_SERVICE,
    DISABLE_COMPUTE,
    ENABLE_COMPUTE,
    /** Cuts the host's power, and then forces its compute down. */
    FENCE_HOST,
    EVACUATE,
    READMIT_HOST
}
