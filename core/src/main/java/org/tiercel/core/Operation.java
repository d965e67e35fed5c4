package org.tiercel.core;

/** What a user can ask of a server, and Tiercel follows. */
public enum Operation {
    CREATE,
    DELETE,
    START,
    STOP,
    REBOOT
}
