package org.tiercel.simulator.broker;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiConsumer;
import org.tiercel.oslo.Broker;

/** One consumer of one queue, with the messages that it holds and has not acknowledged. */
public final class Subscription {
    private final MessageQueue queue;
    private final int prefetch;
    private final BiConsumer<Subscription, Broker.Delivery> listener;
    private final Deque<Message> held = new ArrayDeque<>();

    Subscription(MessageQueue queue, int prefetch, BiConsumer<Subscription, Broker.Delivery> listener) {
        this.queue = queue;
        this.prefetch = prefetch;
        this.listener = listener;
    }

    public void acknowledgeOldest() {
        held.pollFirst();
        queue.deliver();
    }

    public void cancel() {
        queue.unsubscribe(this, held);
    }

    boolean hasRoom() {
        return held.size() < prefetch;
    }

    void hand(Message message) {
        held.addLast(message);
        listener.accept(this, message.delivery());
    }
}
