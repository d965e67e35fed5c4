package org.tiercel.simulator.broker;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.tiercel.oslo.Broker;

/** One queue. Consumers take turns; like RabbitMQ's, it notices an expired message only at its head. */
final class MessageQueue {
    private final Bounds bounds;
    private final InstantSource clock;
    private final Deque<Message> waiting = new ArrayDeque<>();
    private final List<Subscription> consumers = new ArrayList<>();
    private long waitingBytes;

    MessageQueue(Bounds bounds, InstantSource clock) {
        this.bounds = bounds;
        this.clock = clock;
    }

    void add(Broker.Delivery delivery, Duration life) {
        var message = new Message(delivery, clock.instant().plus(Collections.min(List.of(life, bounds.age()))));
        waiting.addLast(message);
        waitingBytes += message.size();
        deliver();
    }

    Broker.QueueState state() {
        dropExpired();
        return new Broker.QueueState(consumers.size(), waiting.size());
    }

    void subscribe(Subscription consumer) {
        consumers.add(consumer);
        deliver();
    }

    /** What the consumer held goes back to the head, in its old order. */
    void unsubscribe(Subscription consumer, Deque<Message> held) {
        consumers.remove(consumer);
        while (!held.isEmpty()) {
            waitingBytes += held.getLast().size();
            waiting.addFirst(held.removeLast());
        }
        deliver();
    }

    void deliver() {
        for (dropExpired(); !waiting.isEmpty(); dropExpired()) {
            Optional<Subscription> next =
                    consumers.stream().filter(Subscription::hasRoom).findFirst();
            if (next.isEmpty()) {
                break;
            }
            consumers.remove(next.get());
            consumers.add(next.get());
            next.get().hand(takeHead());
        }
        while (waitingBytes > bounds.bytes()) {
            takeHead();
        }
    }

    private void dropExpired() {
        while (!waiting.isEmpty() && waiting.getFirst().expiresAt().isBefore(clock.instant())) {
            takeHead();
        }
    }

    private Message takeHead() {
        Message head = waiting.removeFirst();
        waitingBytes -= head.size();
        return head;
    }
}
