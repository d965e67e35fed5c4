package org.tiercel.core.cloud;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** OpenStack's public APIs. Safe for many threads; every call has a deadline. */
public interface Cloud {
    /** Reads the server, then its latest action. Empty only where Nova says that there is no such server. */
    Optional<Snapshot> inspect(String serverId) throws CloudException;

    /**
     * Lists the servers of all projects, a page at a time. Those of a cell that is down may be left out, so absence
     * proves nothing.
     *
     * @return how many were listed as {@code UNKNOWN}, and so not passed on
     */
    int listServers(Consumer<Server> each) throws CloudException;

    /** How far a list of servers can be trusted to be whole. */
    enum Coverage {
        EVERY_CELL,
        /** A cell may be down, and its servers left out. */
        SOME_CELLS,
        /** The cloud cannot list changes, or will not say whether all its cells answer. */
        NONE
    }

    /** Whether every cell answers just now. */
    default Coverage cells() {
        return Coverage.NONE;
    }

    /**
     * Lists the servers that have changed since then, by Tiercel's clock, with those that were deleted. It may list
     * others too, and one server twice, the later state last.
     */
    default Coverage listChangedServers(Instant since, Consumer<Server> each) throws CloudException {
        return Coverage.NONE;
    }

    /** Leaves out the computes of a cell that is down, whose state nobody knows. */
    List<ComputeService> computes() throws CloudException;

    Optional<ComputeService> compute(String host) throws CloudException;

    /** Whether the conductor has yet to delete the server's build request, as it does between a cell and a compute. */
    default boolean hasBuildRequest(String serverId) throws CloudException {
        return false;
    }

    /** Whether Placement holds any resources for the server. */
    boolean hasAllocation(String serverId) throws CloudException;

    /**
     * Makes the call at most once.
     *
     * @param id of the server or the compute that the act is for
     * @return the id that the service gave the request, if it gave one
     */
    Optional<String> send(Act act, String id) throws CloudException;
}
