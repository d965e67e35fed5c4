package org.tiercel.drill.wire;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One message of the request that is watched. */
public final class Message {
    /** Where a message can be stopped. */
    public enum Stage {
        SEND,
        DELIVER,
        ANSWER
    }

    public final Place place;
    public final Service sender;
    public final Service via;
    public final Instant sentAt = Instant.now();

    final Flow flow;

    volatile @Nullable Service receiver;

    /** Whether its sender waits for an answer. */
    volatile boolean open;

    Message(Flow flow, Place place, Service sender, Service via) {
        this.flow = flow;
        this.place = place;
        this.sender = sender;
        this.via = via;
        open = place.kind() != Place.Kind.CAST;
        receiver = place.kind().isOnTheBus() ? null : via;
    }

    void close() {
        open = false;
    }

    /** Empty while the broker has it. */
    public Optional<Service> receiver() {
        return Optional.ofNullable(receiver);
    }
}
