package org.tiercel.oslo;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.tiercel.oslo.Broker.Delivery;
import org.tiercel.oslo.Broker.QueueState;

/**
 * One connection to RabbitMQ. The broker closes a channel to refuse a request, so one channel only consumes, and
 * everything else goes through a second that is replaced when it has been closed.
 */
final class RabbitSession implements Broker.Session {
    /** For each queue. With {@link RabbitBroker#MAX_BODY}, it bounds the memory that deliveries hold. */
    private static final int PREFETCH = 64;

    /** Enough for the broker to go on sending while the reader stores a batch. */
    private static final int DIGEST_PREFETCH = 2000;

    /** To store a batch and acknowledge it costs far more than a message does. A message after a lull does not wait. */
    private static final Duration GATHER = Duration.ofMillis(20);

    private static final Duration UNUSED_QUEUE_LIFE = Duration.ofHours(1);

    private final Line line;
    private final Connection connection;
    private final boolean quorumQueues;
    private final Inflow inflow;
    private final Broker.Intake<Delivery> whole;

    private @Nullable Channel asking;

    RabbitSession(Line line, Connection connection, boolean quorumQueues) throws IOException {
        this.line = line;
        this.connection = connection;
        this.quorumQueues = quorumQueues;
        connection.addBlockedListener(line::blocked, () -> line.blocked(null));
        inflow = new Inflow(line, connection.createChannel());
        whole = inflow.intake(delivery -> delivery, PREFETCH, Duration.ZERO);
    }

    @Override
    public boolean hasExchange(String exchange) throws IOException {
        return line.within(
                "look for the exchange " + exchange,
                () -> unlessRefused(AMQP.NOT_FOUND, () -> asking().exchangeDeclarePassive(exchange))
                        .isPresent());
    }

    @Override
    public Optional<QueueState> look(String queue) throws IOException {
        inflow.mayBeOvertaken();
        return line.within(
                "look at the queue " + queue,
                () -> unlessRefused(AMQP.NOT_FOUND, () -> asking().queueDeclarePassive(queue))
                        .map(found -> new QueueState(found.getConsumerCount(), found.getMessageCount())));
    }

    @Override
    public void declare(String queue) throws IOException {
        Map<String, Object> arguments = Map.of(
                "x-queue-type",
                quorumQueues ? "quorum" : "classic",
                "x-max-length-bytes",
                Broker.QUEUE_BYTES,
                "x-overflow",
                "drop-head",
                "x-message-ttl",
                Broker.MESSAGE_LIFE.toMillis(),
                "x-expires",
                UNUSED_QUEUE_LIFE.toMillis());
        Line.Call<?> declaration = () -> asking().queueDeclare(queue, true, false, false, arguments);
        line.run("declare the queue " + queue, () -> {
            if (unlessRefused(AMQP.PRECONDITION_FAILED, declaration).isPresent()) {
                return;
            }
            // A quorum queue cannot be deleted "if unused", so this asks first.
            var existing = look(queue);
            if (existing.isPresent() && existing.get().consumers() > 0) {
                throw new IOException("it exists with other arguments, and something is consuming from it");
            }
            asking().queueDelete(queue);
            declaration.run();
        });
    }

    @Override
    public void bind(String queue, String exchange, String routingKey) throws IOException {
        line.within(
                "bind the queue " + queue + " to the exchange " + exchange,
                () -> asking().queueBind(queue, exchange, routingKey));
    }

    @Override
    public void unbind(String queue, String exchange, String routingKey) throws IOException {
        line.within(
                "unbind the queue " + queue + " from the exchange " + exchange,
                () -> asking().queueUnbind(queue, exchange, routingKey));
    }

    @Override
    public void consume(String queue) throws IOException {
        whole.consume(queue);
    }

    @Override
    public List<Delivery> poll(Duration wait) throws IOException, InterruptedException {
        return whole.poll(wait);
    }

    @Override
    public <T> Broker.Intake<T> intake(Function<Delivery, T> digest) {
        return inflow.intake(digest, DIGEST_PREFETCH, GATHER);
    }

    @Override
    public void acknowledge() throws IOException {
        inflow.acknowledge();
    }

    /** Returns once the broker has confirmed it: a ping that was never sent must not read as one never answered. */
    @Override
    public void publish(String exchange, String routingKey, byte[] body, Duration life) throws IOException {
        var properties = new AMQP.BasicProperties.Builder()
                .contentType("application/json")
                .contentEncoding("utf-8")
                .expiration(String.valueOf(Math.max(0, life.toMillis())))
                .build();
        line.run("publish to " + routingKey, () -> {
            var channel = asking();
            channel.basicPublish(exchange, routingKey, properties, body);
            if (!channel.waitForConfirms()) {
                throw new IOException("a queue refused the message");
            }
        });
    }

    @Override
    public void close() {
        try {
            line.run("close", () -> connection.close());
        } catch (IOException e) {
            // Already lost. The broker delivers again whatever was not acknowledged.
        } finally {
            line.cut();
            inflow.close();
        }
    }

    private Channel asking() throws IOException {
        if (asking == null || !asking.isOpen()) {
            asking = connection.createChannel();
            asking.confirmSelect();
        }
        return asking;
    }

    private static <T> Optional<T> unlessRefused(int code, Line.Call<T> call)
            throws IOException, TimeoutException, InterruptedException {
        try {
            return Optional.of(call.run());
        } catch (IOException e) {
            if (e.getCause() instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close
                    && close.getReplyCode() == code) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
