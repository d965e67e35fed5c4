package org.tiercel.drill.provider;

/** What a drill asks of a cloud's machines. Each is harmless twice. */
public enum Hook {
    /** Points the services at the proxies, and returns once they work. */
    DIVERT,
    /** Points them back. */
    RESTORE,
    CRASH,
    /** Returns once the service works. */
    START,
    FREEZE,
    THAW,
    /** Prints {@code running}, {@code frozen} or {@code stopped}, and then anything that tells one process from the next. */
    STATE,
    HANG,
    /** Prints how many calls the hypervisor has kept waiting. */
    UNHANG,
    /** Prints a line {@code HOST SERVER-ID} for each guest that runs. */
    GUESTS,
    END_GUEST,
    /** Prints the name of the service that has a connection. */
    WHO
}
