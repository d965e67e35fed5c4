package org.tiercel.core.repair;

/** The repairs that Tiercel knows. Each has its own mode. */
public enum RepairKind {
    FINISH_STOP,
    FINISH_START,
    FINISH_REBOOT,
    FINISH_DELETE,
    FAIL_BUILD,
    /** Never automatic, whatever its mode. */
    DELETE_BUILD_REQUEST
}
