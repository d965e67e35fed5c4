package org.tiercel.drill.plan;

import java.time.Duration;
import org.tiercel.drill.wire.Flow;
import org.tiercel.drill.wire.Message;
import org.tiercel.drill.wire.Place;
import org.tiercel.drill.wire.Service;

/** What can befall a message. */
public enum Fault {
    SENDER_CRASH(Message.Stage.SEND, Party.SENDER, Harm.CRASH, 5),
    RECEIVER_CRASH(Message.Stage.DELIVER, Party.RECEIVER, Harm.CRASH, 5),
    CRASH_BEFORE_ANSWER(Message.Stage.ANSWER, Party.RECEIVER, Harm.CRASH, 5),
    SENDER_FREEZE(Message.Stage.SEND, Party.SENDER, Harm.FREEZE, 20),
    /** Longer than a caller waits on the bus, and than Nova takes to call a service down. */
    RECEIVER_FREEZE(Message.Stage.DELIVER, Party.RECEIVER, Harm.FREEZE, 70),
    PARTITION(Message.Stage.DELIVER, Party.RECEIVER, Harm.PARTITION, 20),
    LOST_CAST(Message.Stage.DELIVER, Party.RECEIVER, Harm.LOSS, 0),
    UNROUTED_CAST(Message.Stage.SEND, Party.BROKER, Harm.LOSS, 0),
    BROKER_CRASH(Message.Stage.SEND, Party.BROKER, Harm.CRASH, 5),
    BROKER_FREEZE(Message.Stage.SEND, Party.BROKER, Harm.FREEZE, 20),
    HUNG_HYPERVISOR(Message.Stage.DELIVER, Party.RECEIVER, Harm.HANG, 20);

    public enum Party {
        SENDER,
        RECEIVER,
        BROKER
    }

    public enum Harm {
        CRASH,
        FREEZE,
        PARTITION,
        LOSS,
        HANG
    }

    public final Message.Stage stage;
    public final Party party;
    public final Harm harm;

    /** How long it lasts, unless the settings say. */
    public final Duration usualTime;

    Fault(Message.Stage stage, Party party, Harm harm, int seconds) {
        this.stage = stage;
        this.party = party;
        this.harm = harm;
        usualTime = Duration.ofSeconds(seconds);
    }

    public boolean fits(Place place, String receiver) {
        boolean fromUser = place.sender().equals(Service.USER.program());
        return switch (this) {
            case SENDER_CRASH, SENDER_FREEZE, PARTITION -> !fromUser;
            case RECEIVER_CRASH, RECEIVER_FREEZE -> true;
            case CRASH_BEFORE_ANSWER -> place.kind() != Place.Kind.CAST;
            case LOST_CAST, UNROUTED_CAST -> place.kind() == Place.Kind.CAST;
            case BROKER_CRASH, BROKER_FREEZE -> place.kind().isOnTheBus();
            case HUNG_HYPERVISOR ->
                place.kind() == Place.Kind.CAST
                        && (receiver.equals(Service.COMPUTE) || receiver.equals(Flow.OTHER_COMPUTE));
        };
    }
}
