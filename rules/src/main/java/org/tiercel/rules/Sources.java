package org.tiercel.rules;

import java.time.Duration;

/** The ids of the sources that are not buses. A bus's id is its name. */
public final class Sources {
    /** Nova's list of services. While it is out of sight, no finding opens that needs the bus or the API. */
    public static final String API = "api";

    /**
     * Listings and reads of servers. One that fails holds back only the findings that wait for it. Its sight is
     * "since" the start of the last listing that was read to its end.
     */
    public static final String SERVERS = "servers";

    /** An answer about a server that took longer confirms no lost or stuck request. */
    public static final Duration LONGEST_READ = Patience.FRESH_READING;

    /**
     * The spies' reports. Its sight is "since" the last time that Tiercel could not read them, paused, or saw its clock
     * jump.
     */
    public static final String SPIES = "spies";

    /** The audit's surveys and dossiers. What they cannot read holds back only the findings that need it. */
    public static final String AUDIT = "audit";

    /** The subject of the blind spot that opens while the audit has no room for more. */
    public static final String AUDIT_BACKLOG = "audit-backlog";

    private static final String PINGS = "pings ";

    private Sources() {}

    /** The probes of one bus's services. Findings that need an answer wait for it. */
    public static String pings(String bus) {
        return PINGS + bus;
    }

    static boolean isBus(String source) {
        return !source.equals(API)
                && !source.equals(SERVERS)
                && !source.equals(SPIES)
                && !source.equals(AUDIT)
                && !source.startsWith(PINGS);
    }
}
