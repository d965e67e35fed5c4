package org.tiercel.simulator.broker;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.tiercel.core.Words;
import org.tiercel.oslo.Broker;
import org.tiercel.simulator.base.Loop;

/** One client's connection. Only {@link #arrived} and {@link #ended} are shared between its thread and the loop. */
final class MemorySession implements Broker.Session {
    /** For each queue. Of the same order as what the tap asks of RabbitMQ. */
    private static final int PREFETCH = 1000;

    private record Arrival(Subscription from, Broker.Delivery delivery) {}

    private final Loop loop;
    private final Router router;
    private final Bounds bounds;
    private final Consumer<MemorySession> onEnd;
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final BlockingQueue<Arrival> arrived = new LinkedBlockingQueue<>();
    private final List<Subscription> toAcknowledge = new ArrayList<>();
    private volatile boolean ended;

    MemorySession(Loop loop, Router router, Bounds bounds, Consumer<MemorySession> onEnd) {
        this.loop = loop;
        this.router = router;
        this.bounds = bounds;
        this.onEnd = onEnd;
    }

    @Override
    public boolean hasExchange(String exchange) throws IOException {
        return ask(() -> exchange.equals(Router.NOVA));
    }

    @Override
    public Optional<Broker.QueueState> look(String queue) throws IOException {
        return ask(() -> router.look(queue));
    }

    @Override
    public void declare(String queue) throws IOException {
        tell(() -> router.declare(queue, bounds));
    }

    @Override
    public void bind(String queue, String exchange, String routingKey) throws IOException {
        requireNova(exchange);
        tell(() -> router.bind(queue, routingKey));
    }

    @Override
    public void unbind(String queue, String exchange, String routingKey) throws IOException {
        requireNova(exchange);
        tell(() -> router.unbind(queue, routingKey));
    }

    @Override
    public void consume(String queue) throws IOException {
        tell(() -> subscriptions.add(
                router.subscribe(queue, PREFETCH, (from, delivery) -> arrived.add(new Arrival(from, delivery)))));
    }

    @Override
    public List<Broker.Delivery> poll(Duration wait) throws IOException, InterruptedException {
        requireOpen();
        var arrivals = new ArrayList<Arrival>();
        Arrival first = arrived.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        if (first != null) {
            arrivals.add(first);
            arrived.drainTo(arrivals);
        }
        requireOpen();
        arrivals.forEach(arrival -> toAcknowledge.add(arrival.from()));
        return arrivals.stream().map(Arrival::delivery).toList();
    }

    @Override
    public void acknowledge() throws IOException {
        List<Subscription> polled = List.copyOf(toAcknowledge);
        toAcknowledge.clear();
        tell(() -> polled.forEach(Subscription::acknowledgeOldest));
    }

    @Override
    public void publish(String exchange, String routingKey, byte[] body, Duration life) throws IOException {
        if (!exchange.equals(Router.DEFAULT)) {
            requireNova(exchange);
        }
        byte[] copy = body.clone();
        tell(() -> router.publish(exchange, routingKey, copy, life));
    }

    @Override
    public void close() {
        ended = true;
        loop.after(Duration.ZERO, this::end);
    }

    /** On the loop. */
    void end() {
        ended = true;
        subscriptions.forEach(Subscription::cancel);
        subscriptions.clear();
        onEnd.accept(this);
    }

    <T> T ask(Supplier<T> question) throws IOException {
        try {
            return loop.call(() -> {
                if (ended) {
                    throw new IllegalStateException("the connection to the simulated broker is closed");
                }
                return question.get();
            });
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void tell(Runnable order) throws IOException {
        ask(() -> {
            order.run();
            return true;
        });
    }

    private void requireOpen() throws IOException {
        if (ended) {
            throw new IOException("the connection to the simulated broker is closed");
        }
    }

    private static void requireNova(String exchange) throws IOException {
        if (!exchange.equals(Router.NOVA)) {
            throw new IOException("there is no exchange " + Words.printable(exchange));
        }
    }
}
