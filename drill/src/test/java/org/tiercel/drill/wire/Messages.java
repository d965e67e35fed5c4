package org.tiercel.drill.wire;

/** For tests outside this package. */
public final class Messages {
    private Messages() {}

    public static Trap.Fate call(Flow flow, Service sender, Service receiver, Message.Stage stage) {
        return flow.reach(flow.sent(sender, receiver, Place.Kind.REST, "GET /"), stage);
    }
}
