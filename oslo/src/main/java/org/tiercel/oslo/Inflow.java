package org.tiercel.oslo;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.tiercel.oslo.Broker.Delivery;

/** A session's consuming channel. Messages are digested by the thread that reads the socket, as they arrive. */
final class Inflow {
    private final Line line;
    private final Channel channel;

    private volatile @Nullable Inbox<?> inUse;
    private volatile @Nullable Throwable ended;
    private boolean overtaken;
    private long lastPolled;
    private long lastAcknowledged;

    /** @param digested null only wakes a poll, to find that the session has ended */
    private record Arrival<T>(long tag, @Nullable T digested) {}

    Inflow(Line line, Channel channel) {
        this.line = line;
        this.channel = channel;
        channel.addShutdownListener(this::end);
    }

    /**
     * @param prefetch for each queue
     * @param gather the least time from one batch to the next, where a poll may wait so long
     */
    <T> Broker.Intake<T> intake(Function<Delivery, T> digest, int prefetch, Duration gather) {
        return new Inbox<>(digest, prefetch, gather);
    }

    /** An answer on another channel may come before deliveries that the broker had sent by then. */
    void mayBeOvertaken() {
        overtaken = true;
    }

    void acknowledge() throws IOException {
        failIfEnded();
        if (lastPolled > lastAcknowledged) {
            line.run("acknowledge", () -> channel.basicAck(lastPolled, true));
            lastAcknowledged = lastPolled;
        }
    }

    /** Waits for a message that is being digested. */
    synchronized void close() {
        end(new IOException("the session was closed"));
    }

    private void end(Throwable cause) {
        if (ended == null) {
            ended = cause;
        }
        var inbox = inUse;
        if (inbox != null) {
            inbox.wake();
        }
    }

    private void failIfEnded() throws IOException {
        var cause = ended;
        if (cause != null) {
            throw line.failure("receive", cause);
        }
    }

    private final class Inbox<T> implements Broker.Intake<T> {
        private final Function<Delivery, T> digest;
        private final int prefetch;
        private final Duration gather;
        private final BlockingQueue<Arrival<T>> arrivals = new LinkedBlockingQueue<>();
        private long batchedAt = System.nanoTime();

        Inbox(Function<Delivery, T> digest, int prefetch, Duration gather) {
            this.gather = gather;
            this.digest = digest;
            this.prefetch = prefetch;
        }

        @Override
        public void consume(String queue) throws IOException {
            if (inUse != null && !equals(inUse)) {
                throw new IllegalStateException("a session has one intake: an acknowledgement covers all before it");
            }
            inUse = this;
            line.run("consume from the queue " + queue, () -> {
                channel.basicQos(prefetch);
                channel.basicConsume(
                        queue,
                        false,
                        (tag, message) -> arrived(message.getEnvelope().getDeliveryTag(), delivery(message)),
                        tag -> end(new IOException("the queue " + queue + " was deleted or lost")));
            });
        }

        private void arrived(long tag, Delivery delivery) {
            synchronized (Inflow.this) {
                try {
                    if (ended == null) {
                        arrivals.add(new Arrival<>(tag, digest.apply(delivery)));
                    }
                } catch (RuntimeException | Error e) {
                    // The client would go on to the next message, whose acknowledgement would cover this one.
                    end(e);
                }
            }
        }

        void wake() {
            arrivals.add(new Arrival<>(0, null));
        }

        @Override
        public List<T> poll(Duration wait) throws IOException, InterruptedException {
            failIfEnded();
            if (overtaken) {
                // This changes nothing, and its reply comes after the deliveries.
                line.run("receive", () -> channel.basicQos(prefetch));
                overtaken = false;
            }
            var taken = new ArrayList<Arrival<T>>();
            var first = arrivals.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
            if (first != null) {
                taken.add(first);
                long early = Math.min(batchedAt + gather.toNanos() - System.nanoTime(), wait.toNanos());
                TimeUnit.NANOSECONDS.sleep(early);
                arrivals.drainTo(taken);
                batchedAt = System.nanoTime();
            }
            failIfEnded();
            var digests = new ArrayList<T>(taken.size());
            for (var arrival : taken) {
                digests.add(requireNonNull(arrival.digested()));
                lastPolled = arrival.tag();
            }
            return digests;
        }
    }

    /** The broker takes no message whose expiration is not a number of milliseconds. */
    private static Delivery delivery(com.rabbitmq.client.Delivery message) {
        var envelope = message.getEnvelope();
        String expiration = message.getProperties().getExpiration();
        Duration life = expiration == null ? null : Duration.ofMillis(Long.parseLong(expiration));
        return new Delivery(envelope.getExchange(), envelope.getRoutingKey(), message.getBody(), life);
    }
}
