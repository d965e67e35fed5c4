package org.tiercel.core.cloud;

import java.util.List;
import java.util.Optional;

/** What the repairs of services and hosts read, beyond {@link Cloud}. Safe for many threads; every call has a deadline. */
public interface Hosts {
    /** The host's compute. Throws where its cell is down. */
    Optional<ServiceRecord> service(String host) throws CloudException;

    /** Those of a cell that is down are left out, so absence proves nothing. */
    List<Resident> residents(String host) throws CloudException;

    /** Empty only where Nova says that there is no such server. */
    Optional<Resident> resident(String serverId) throws CloudException;

    /** From the host or to it, newest first. */
    List<Migration> migrationsOfHost(String host) throws CloudException;

    /** Newest first. */
    List<Migration> migrationsOfServer(String serverId) throws CloudException;

    /** Whether Placement has the trait {@code COMPUTE_STATUS_DISABLED} for the host, which keeps builds from it. */
    boolean isShunned(String host) throws CloudException;
}
