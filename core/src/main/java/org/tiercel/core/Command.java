package org.tiercel.core;

import java.time.Instant;
import java.util.List;

/** What the detectors ask of ingest. A command is a hint: one that gets lost is asked again. */
public sealed interface Command {
    Instant at();

    /** Read this server from the API. */
    record Inspect(Instant at, String serverId) implements Command {}

    /** Read a dossier of this resource. */
    record Examine(Instant at, Subject subject) implements Command {}

    /** Read this volume or snapshot from the API. */
    record InspectVolume(Instant at, Subject subject) implements Command {}

    /** Ping this service ahead of its turn. */
    record Ping(Instant at, ServiceId service) implements Command {}

    /** Have each of the peers' spies probe the target host. */
    record Reach(Instant at, String target, List<String> addresses, List<String> peers) implements Command {}
}
