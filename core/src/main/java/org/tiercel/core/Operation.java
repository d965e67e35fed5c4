package org.tiercel.core;

/** What a user can ask of a server or a volume, and Tiercel follows. */
public enum Operation {
    CREATE,
    DELETE,
    RESTORE,
    START,
    STOP,
    REBOOT,
    PAUSE,
    UNPAUSE,
    SUSPEND,
    RESUME,
    RESCUE,
    UNRESCUE,
    SHELVE,
    SHELVE_OFFLOAD,
    UNSHELVE,
    SNAPSHOT,
    BACKUP,
    REBUILD,
    EVACUATE,
    RESIZE,
    MIGRATE,
    CONFIRM_RESIZE,
    REVERT_RESIZE,
    LIVE_MIGRATE,
    ATTACH_INTERFACE,
    DETACH_INTERFACE,
    CREATE_VOLUME,
    DELETE_VOLUME,
    EXTEND_VOLUME,
    SNAPSHOT_VOLUME,
    ATTACH_VOLUME,
    DETACH_VOLUME;

    /** What follows "a request to", such as {@code stop it}. */
    public String asked() {
        return switch (this) {
            case SHELVE_OFFLOAD -> "offload it";
            case BACKUP -> "back it up";
            case CONFIRM_RESIZE -> "confirm its resize";
            case REVERT_RESIZE -> "revert its resize";
            case ATTACH_INTERFACE -> "attach a port to it";
            case DETACH_INTERFACE -> "detach a port from it";
            default -> Words.of(this).replace("-volume", "") + " it";
        };
    }

    /** Whether it is followed on a volume or its snapshot, and not on a server. */
    public boolean isOfVolume() {
        return compareTo(CREATE_VOLUME) >= 0;
    }
}
