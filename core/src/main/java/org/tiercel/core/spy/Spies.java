package org.tiercel.core.spy;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The reconciler's line to the spies. Safe for many threads. */
public interface Spies {
    /** The host's last heartbeat, if that came live and no more than a few beats ago. */
    Optional<Report.Beat> heard(String host);

    /** For how long every report has been read as it came. Zero while they are not. */
    Duration listenedFor();

    /** Sends the order once. The future always completes normally, and within two minutes. */
    CompletableFuture<Outcome> restart(String host, String layer, String process, long epoch);

    /** The servers whose guests run, for each host whose spy is heard and has told all that it saw. */
    Map<String, Set<String>> guests();

    /** False after a start or a takeover, while a spy may be heard that has not listed its guests yet. */
    boolean knowsGuests();

    /** Sends the order once, and completes as {@link #restart} does. */
    CompletableFuture<Outcome> endGuest(String host, String serverId, long epoch);
}
