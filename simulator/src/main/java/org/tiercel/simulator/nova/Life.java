package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.tiercel.simulator.broker.Bounds;
import org.tiercel.simulator.broker.Router;
import org.tiercel.simulator.broker.Subscription;

/**
 * One run of a service's process, from start to crash. Whatever it was going to do dies with it, and waits while it is
 * frozen. Like oslo.messaging, it takes every message that the broker has, and acknowledges one just before handling it.
 */
final class Life {
    private final World world;
    private final String replyQueue;
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final Map<String, Consumer<JsonNode>> awaited = new HashMap<>();
    private final Deque<Runnable> overdue = new ArrayDeque<>();
    private boolean frozen;
    private boolean dead;

    Life(World world) {
        this.world = world;
        replyQueue = "reply_" + world.dice().hex();
        world.router().declare(replyQueue, Bounds.NONE);
        consume(replyQueue, reply -> {
            Consumer<JsonNode> waiter = awaited.remove(reply.path("_msg_id").asText());
            if (waiter != null) {
                waiter.accept(reply);
            }
        });
    }

    void after(Duration delay, Runnable task) {
        world.loop().after(delay, () -> {
            overdue.addLast(task);
            catchUp();
        });
    }

    void consume(String queue, Consumer<JsonNode> handler) {
        subscriptions.add(world.router()
                .subscribe(
                        queue,
                        Integer.MAX_VALUE,
                        (from, delivery) -> after(Duration.ZERO, () -> {
                            from.acknowledgeOldest();
                            handler.accept(Oslo.open(delivery.body()));
                        })));
    }

    /** Sends a request and goes on with one of the two callbacks, at the latest after the RPC timeout. */
    void call(String topic, ObjectNode request, Consumer<JsonNode> onResult, Consumer<RemoteError> onError) {
        String id = world.dice().hex();
        Duration timeout = world.tuning().rpcResponseTimeout();
        request.put("_msg_id", id).put("_reply_q", replyQueue);
        // The call to the scheduler is a long one: it stays queued when its caller has stopped hearing heartbeats.
        boolean isLong = topic.equals(Scheduler.QUEUE);
        request.put("_timeout", isLong ? Long.valueOf(timeout.toSeconds()) : null);
        awaited.put(id, reply -> {
            if (reply.hasNonNull("failure")) {
                onError.accept(RemoteError.parse(reply.get("failure").asText()));
            } else {
                onResult.accept(reply.path("result"));
            }
        });
        after(timeout, () -> {
            if (awaited.remove(id) != null) {
                onError.accept(
                        new RemoteError("MessagingTimeout", "Timed out waiting for a reply to message ID " + id));
            }
        });
        world.oslo().send(Router.NOVA, topic, request, isLong ? Duration.ofMinutes(30) : timeout);
    }

    void freeze() {
        frozen = true;
    }

    void thaw() {
        frozen = false;
        catchUp();
    }

    void end() {
        dead = true;
        subscriptions.forEach(Subscription::cancel);
        world.router().delete(replyQueue);
    }

    boolean isOver() {
        return dead;
    }

    private void catchUp() {
        while (!dead && !frozen && !overdue.isEmpty()) {
            overdue.removeFirst().run();
        }
    }
}
