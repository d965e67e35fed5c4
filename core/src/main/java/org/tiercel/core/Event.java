package org.tiercel.core;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.spy.Report;

/**
 * A fact about the cloud, small and free of secrets.
 *
 * <p>Every time is read from Tiercel's own clock, so the clocks of the cloud's hosts do not matter.
 */
public sealed interface Event {
    Instant at();

    /** A step of a request, seen on the bus. */
    sealed interface Progress extends Event {
        ServerRef server();

        @Nullable
        String requestId();
    }

    /** A server, with as much of its name and project as the message gave. */
    record ServerRef(
            String id, @Nullable String name, @Nullable String projectId) {
        public static ServerRef of(String id) {
            return new ServerRef(id, null, null);
        }
    }

    /**
     * A copy of a cast.
     *
     * @param attempt for a build or a resize, how many computes it has been given to; otherwise 0
     * @param operation where its arguments tell more than its method, as of an evacuation
     * @param imageId the image that a snapshot, backup or shelve is to fill
     */
    record Cast(
            Instant at,
            ServerRef server,
            @Nullable String requestId,
            String method,
            ServiceId receiver,
            String bus,
            @Nullable String taskState,
            int attempt,
            @Nullable Operation operation,
            @Nullable String imageId)
            implements Progress {}

    /**
     * A service has begun to handle a cast.
     *
     * @param worker tells one process of the service from another, and from itself after a restart
     */
    record Receipt(
            Instant at, ServerRef server, @Nullable String requestId, String handler, ServiceId service, String worker)
            implements Progress {}

    /** A compute's handler has returned, or raised. */
    record Finish(
            Instant at, ServerRef server, @Nullable String requestId, String handler, String worker, boolean failed)
            implements Progress {}

    /**
     * A notification, or a call that only tells of a request. Both of Nova's formats give the same event.
     *
     * @param type the versioned event type, such as {@code instance.create.start}, or the call's method
     * @param host the compute that has the server, where the notification can be trusted to name it
     */
    record Notice(
            Instant at,
            ServerRef server,
            @Nullable String requestId,
            String type,
            @Nullable String host,
            @Nullable String vmState,
            @Nullable String taskState,
            @Nullable String oldTaskState)
            implements Progress {}

    /**
     * What the API said of a server.
     *
     * @param at when the read began: the answer reflects everything that happened before
     * @param snapshot null where the server does not exist
     */
    record Reading(Instant at, String serverId, @Nullable Snapshot snapshot) implements Event {}

    /**
     * A step of a request about a volume, or about its snapshot.
     *
     * @param name the cast's method, the notification's type, or the status
     * @param owner the service that the cast is for, or that does the work
     * @param details ids and sizes that a repair goes by
     */
    record VolumeStep(
            Instant at,
            Operation operation,
            Subject subject,
            @Nullable String requestId,
            Kind kind,
            Evidence.Source source,
            String name,
            @Nullable ServiceId owner,
            @Nullable String worker,
            Map<String, String> details)
            implements Event {
        public enum Kind {
            CAST,
            BEGUN,
            ENDED,
            /** A listing showed it under way. */
            FOUND
        }

        /** Another step of the same request. */
        public VolumeStep then(
                Instant when,
                Kind next,
                Evidence.Source seenBy,
                String called,
                @Nullable ServiceId service,
                @Nullable String process) {
            return new VolumeStep(when, operation, subject, requestId, next, seenBy, called, service, process, details);
        }
    }

    /** What the APIs said of a volume or a snapshot whose request is followed. */
    record VolumeReading(Instant at, Dossier dossier) implements Event {}

    /** A listing showed the server in a build or a snapshot, behind which another build may wait. */
    record Busy(Instant at, String serverId, String host) implements Event {}

    /** What the APIs said of one resource that the audit suspects. */
    record Examined(Instant at, Dossier dossier) implements Event {}

    /**
     * The ids of a server's ports, by Nova's own record.
     *
     * @param made by Nova, which means to delete them with the server
     * @param brought by a user
     */
    record Plugged(Instant at, String serverId, List<String> made, List<String> brought) implements Event {}

    /** Nova's API has begun an attach. It records the volume for the server, and only then has Cinder reserve it. */
    record Reserving(Instant at, String serverId, String volumeId) implements Event {}

    /**
     * A compute's periodic report to the conductor.
     *
     * @param timeoutMillis how long it waits for the conductor's answer to any call; null where the bus does not say
     */
    record Heartbeat(
            Instant at,
            ServiceId service,
            String bus,
            String worker,
            @Nullable Long timeoutMillis) implements Event {}

    /**
     * A look at a service's queue, and the fate of the ping that followed it.
     *
     * @param beganAt before the look and the ping
     * @param waiting the messages in the queue that no consumer holds
     */
    record Probe(
            Instant at, Instant beganAt, ServiceId service, String bus, Outcome outcome, int consumers, int waiting)
            implements Event {
        public enum Outcome {
            ANSWERED,
            /** It answered a ping put straight into its queue, but not the one sent through the exchange. */
            UNBOUND,
            UNANSWERED,
            NO_CONSUMER,
            NO_QUEUE,
            /** The queue has a consumer, and Tiercel only listens. */
            NOT_PINGED
        }
    }

    /** What Nova's API says of a compute. */
    record Registration(Instant at, ComputeService service) implements Event {}

    /**
     * How well Tiercel sees one of its sources. Without a problem, it promises that everything that the source
     * had by {@code at} comes earlier in the stream, and that nothing has been missed after {@code since}.
     */
    record Sight(
            Instant at,
            Subject source,
            Instant since,
            @Nullable String problem) implements Event {}

    /**
     * A genuine heartbeat or batch of a spy.
     *
     * @param at when Tiercel read it
     * @param late whether it had waited in Kafka, as while Tiercel was away; a late heartbeat is never passed on
     */
    record Spied(Instant at, Report report, boolean late) implements Event {}

    /**
     * One spy's attempt to reach another host.
     *
     * @param askedAt before the attempt
     */
    record Peered(Instant at, Instant askedAt, String peer, String target, org.tiercel.core.spy.Outcome outcome)
            implements Event {}

    /** Reports came that no spy's key had sealed. The host that the last one named is a stranger's text. */
    record Forged(Instant at, String claimedHost, int count) implements Event {}

    /**
     * The end of an attempt to fence a host.
     *
     * @param off whether a status call, begun at {@code at}, showed its power off
     */
    record Fenced(Instant at, String host, boolean off, String detail) implements Event {}

    /**
     * All the silences that stand.
     *
     * @param version grows with each change, so that an old list that comes late changes nothing
     */
    record Silenced(Instant at, long version, List<Silence> silences) implements Event {}

    /**
     * Time passes. It travels with the other events, so a consumer that lags sees no deadline pass early.
     *
     * @param sources the ids of those that should be in sight; none in a replay, which has no cloud to ask
     * @param epoch of the leader whose clock it is; 0 outside a cluster
     */
    record Tick(Instant at, List<String> sources, long epoch) implements Event {
        public Tick(Instant at, List<String> sources) {
            this(at, sources, 0);
        }
    }
}
