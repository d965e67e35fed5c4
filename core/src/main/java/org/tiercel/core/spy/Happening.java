package org.tiercel.core.spy;

/** Something that a spy saw. Each is logged before it is sent, and sent until Kafka has it. */
public sealed interface Happening {
    /** A layer has another process or another condition. */
    record LayerChanged(Watched now) implements Happening {}

    /** One of a service's workers died, and the service's main process lives on. */
    record WorkerDied(String layer, String detail) implements Happening {}

    record GuestStarted(String serverId) implements Happening {}

    /** @param how {@code STOPPED}, {@code CRASHED} or {@code VANISHED} */
    record GuestExited(String serverId, Watched.Condition how, String detail) implements Happening {}

    /** @param count of such commands since the last report of one: a flood is not logged one by one */
    record OrderRefused(Why why, String detail, int count) implements Happening {
        public enum Why {
            FORGED,
            REPLAYED,
            EXPIRED,
            DEPOSED,
            NOT_ALLOWED
        }
    }

    /** The spy was told to stop, as when its host shuts down. */
    record Leaving() implements Happening {}

    /** The log was full or damaged, and so many happenings are gone. */
    record Dropped(long count) implements Happening {}
}
