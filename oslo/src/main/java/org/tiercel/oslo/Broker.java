package org.tiercel.oslo;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A message broker that OpenStack's services use: RabbitMQ, or the simulator's. */
public interface Broker {
    /** The most that waits in a queue of Tiercel's own. Past it, the oldest messages are dropped. */
    long QUEUE_BYTES = 256L << 20;

    /** How long a message waits in such a queue. */
    Duration MESSAGE_LIFE = Duration.ofMinutes(15);

    /** Tells it from the cloud's other brokers, and holds no secret: {@code host:port/vhost}. */
    String name();

    /**
     * Connects. A session never reconnects by itself: whoever uses it must know of every gap.
     *
     * @throws IOException with one clear line that holds no secret
     */
    Session open() throws IOException;

    /** One connection, for one thread. Every method has a deadline, and throws once the connection is lost. */
    interface Session extends AutoCloseable {
        /** Changes nothing. */
        boolean hasExchange(String exchange) throws IOException;

        /** Changes nothing. Empty where there is no such queue. */
        Optional<QueueState> look(String queue) throws IOException;

        /**
         * Makes sure of a queue of Tiercel's own: durable, bounded in bytes and in the age of its messages, and
         * deleted by the broker when Tiercel stays away.
         */
        void declare(String queue) throws IOException;

        void bind(String queue, String exchange, String routingKey) throws IOException;

        /** Does nothing where there is no such binding. */
        void unbind(String queue, String exchange, String routingKey) throws IOException;

        /** Has the queue's messages come out of {@link #poll}, a bounded number ahead of {@link #acknowledge}. */
        void consume(String queue) throws IOException;

        /**
         * Everything delivered so far, in order; waits at most so long for the first. Throws also when the broker
         * has cancelled a consumer, as it does when its queue is deleted.
         */
        List<Delivery> poll(Duration wait) throws IOException, InterruptedException;

        /**
         * To be used in place of {@link #consume} and {@link #poll}, by a reader that needs only a little of each
         * message. Since no body is held, many more may be ahead of {@link #acknowledge}.
         *
         * @param digest gets one message at a time, in order, perhaps on another thread, and none after {@link #close}.
         *     It must not wait or use the session. If it throws, so does {@code poll}
         */
        default <T> Intake<T> intake(Function<Delivery, T> digest) {
            return new Intake<>() {
                @Override
                public void consume(String queue) throws IOException {
                    Session.this.consume(queue);
                }

                @Override
                public List<T> poll(Duration wait) throws IOException, InterruptedException {
                    return Session.this.poll(wait).stream().map(digest).toList();
                }
            };
        }

        /** Acknowledges everything that {@link #poll} has returned. What is not is delivered again, to a later session. */
        void acknowledge() throws IOException;

        /**
         * Sends JSON, which the broker drops if it is still queued after {@code life}.
         *
         * @param exchange empty to put it straight into the queue named by the routing key
         */
        void publish(String exchange, String routingKey, byte[] body, Duration life) throws IOException;

        @Override
        void close();
    }

    /** As the same methods of its {@link Session}, but for what was made of each message. */
    interface Intake<T> {
        void consume(String queue) throws IOException;

        List<T> poll(Duration wait) throws IOException, InterruptedException;
    }

    /** @param waiting the messages that no consumer holds */
    record QueueState(int consumers, int waiting) {}

    /** @param life after which a queue would have dropped it; null for never. That of a call is its caller's timeout */
    @SuppressWarnings("ArrayRecordComponent") // Bodies are large, and never compared.
    record Delivery(
            String exchange,
            String routingKey,
            byte[] body,
            @Nullable Duration life) {
        public Delivery(String exchange, String routingKey, byte[] body) {
            this(exchange, routingKey, body, null);
        }
    }
}
