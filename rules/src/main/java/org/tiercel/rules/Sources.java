package org.tiercel.rules;

/** The ids of the sources that are not buses. A bus's id is its name. */
public final class Sources {
    /** Nova's list of services. While it is out of sight, no finding opens but a blind spot. */
    public static final String API = "api";

    /**
     * Listings and reads of servers. One that fails holds back only the findings that wait for it. Its sight is
     * "since" the start of the last listing that was read to its end.
     */
    public static final String SERVERS = "servers";

    private Sources() {}
}
