package org.tiercel.simulator.broker;

import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tiercel.core.Words;
import org.tiercel.oslo.Broker;

/** The queues, the topic exchange {@code nova} and the default exchange. Belongs to the loop's thread. */
public final class Router {
    public static final String NOVA = "nova";
    public static final String DEFAULT = "";

    private record Binding(String queue, List<String> pattern) {}

    private final InstantSource clock;
    private final Map<String, MessageQueue> queues = new HashMap<>();

    /** Those with a wildcard, which each message is tried against. */
    private final Set<Binding> patterns = new LinkedHashSet<>();

    private final Map<List<String>, Set<Binding>> exact = new HashMap<>();

    public Router(InstantSource clock) {
        this.clock = clock;
    }

    public void declare(String queue, Bounds bounds) {
        queues.computeIfAbsent(queue, name -> new MessageQueue(bounds, clock));
    }

    /** For a queue that has neither consumers nor bindings left. */
    public void delete(String queue) {
        queues.remove(queue);
    }

    public void bind(String queue, String routingKey) {
        Binding binding = binding(queue, routingKey);
        placeOf(binding).add(binding);
    }

    public void unbind(String queue, String routingKey) {
        Binding binding = binding(queue, routingKey);
        placeOf(binding).remove(binding);
    }

    private Set<Binding> placeOf(Binding binding) {
        return binding.pattern().contains("*") || binding.pattern().contains("#")
                ? patterns
                : exact.computeIfAbsent(binding.pattern(), key -> new LinkedHashSet<>());
    }

    public Optional<Broker.QueueState> look(String queue) {
        return Optional.ofNullable(queues.get(queue)).map(MessageQueue::state);
    }

    /** @param listener must not call back into the router before it returns */
    public Subscription subscribe(String queue, int prefetch, BiConsumer<Subscription, Broker.Delivery> listener) {
        MessageQueue source = existing(queue);
        var subscription = new Subscription(source, prefetch, listener);
        source.subscribe(subscription);
        return subscription;
    }

    /** A message that no queue wants vanishes. A queue gets one copy, however many of its bindings match. */
    public void publish(String exchange, String routingKey, byte[] body, Duration life) {
        List<String> key = words(routingKey);
        Stream<String> names = exchange.equals(DEFAULT)
                ? Stream.of(routingKey).filter(queues::containsKey)
                : Stream.concat(exact.getOrDefault(key, Set.of()).stream(), patterns.stream())
                        .filter(binding -> matches(binding.pattern(), key))
                        .map(Binding::queue);
        var delivery = new Broker.Delivery(exchange, routingKey, body);
        names.distinct().toList().forEach(name -> existing(name).add(delivery, life));
    }

    private Binding binding(String queue, String routingKey) {
        existing(queue);
        return new Binding(queue, words(routingKey));
    }

    private MessageQueue existing(String name) {
        MessageQueue queue = queues.get(name);
        if (queue == null) {
            throw new IllegalArgumentException("there is no queue " + Words.printable(name));
        }
        return queue;
    }

    private static List<String> words(String routingKey) {
        return List.of(routingKey.split("\\.", -1));
    }

    /** {@code *} stands for one word, {@code #} for any number. */
    private static boolean matches(List<String> pattern, List<String> key) {
        if (pattern.isEmpty()) {
            return key.isEmpty();
        }
        String word = pattern.get(0);
        List<String> rest = pattern.subList(1, pattern.size());
        if (word.equals("#")) {
            return IntStream.rangeClosed(0, key.size()).anyMatch(skip -> matches(rest, key.subList(skip, key.size())));
        }
        return !key.isEmpty()
                && (word.equals("*") || word.equals(key.get(0)))
                && matches(rest, key.subList(1, key.size()));
    }
}
