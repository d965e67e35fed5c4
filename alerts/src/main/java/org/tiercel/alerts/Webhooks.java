package org.tiercel.alerts;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;

/** Delivers findings and repairs at least once. Each target has a thread and a consumer group of its own. */
public final class Webhooks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Webhooks.class);
    private static final Duration START = Duration.ofSeconds(10);

    private final List<Worker> workers = new ArrayList<>();

    private Webhooks() {}

    /**
     * Call it before anything that publishes findings or repairs: what is published after it returns is news to
     * every target, even to a new one. It waits a few seconds at most for Kafka, and never for a receiver.
     *
     * @param entitled is asked before each post, so that a deposed leader does not fire an alert that its successor has
     *     resolved
     */
    public static Webhooks start(
            Kafka kafka, List<Target> targets, Sender sender, Meters meters, BooleanSupplier entitled)
            throws IOException {
        return start(
                kafka,
                targets,
                sender,
                meters,
                entitled,
                RetryPolicy.STANDARD,
                group -> kafka.consumer(group, Topic.FINDINGS, Topic.REPAIRS));
    }

    static Webhooks start(
            Kafka kafka,
            List<Target> targets,
            Sender sender,
            Meters meters,
            BooleanSupplier entitled,
            RetryPolicy policy,
            Function<String, Consumer<String, byte[]>> consumers)
            throws IOException {
        var webhooks = new Webhooks();
        var subscriptions = new HashMap<String, Subscription>();
        var jobs = new HashMap<Target, Subscription>();
        for (Target target : targets) {
            String group = target.group();
            if (subscriptions.containsKey(group)) {
                LOG.warn("A webhook at {} is listed twice; only the first entry is used", target);
                continue;
            }
            Wording wording = target.wording(sender);
            var receiver = new Receiver(target, wording.address(target.url()), policy.exchange());
            var subscription = new Subscription(
                    kafka,
                    () -> consumers.apply(group),
                    target.route(),
                    wording,
                    new Courier(receiver, policy, meters, entitled),
                    policy.remindEvery());
            subscriptions.put(group, subscription);
            jobs.put(target, subscription);
        }
        // Only now, since a target may have been refused.
        jobs.forEach((target, job) -> webhooks.workers.add(Worker.start("webhook " + target, Duration.ZERO, job)));
        awaitMarks(subscriptions.values());
        return webhooks;
    }

    /** Posts a test once, and says what went wrong, if anything did. */
    public static Optional<String> test(Target target, Sender sender) throws IOException, InterruptedException {
        Wording wording = target.wording(sender);
        var answer = new Receiver(target, wording.address(target.url()), RetryPolicy.STANDARD.exchange())
                .post(wording.test());
        return answer.accepted() ? Optional.empty() : Optional.of(answer.description());
    }

    private static void awaitMarks(Collection<Subscription> subscriptions) {
        Instant deadline = Instant.now().plus(START);
        try {
            for (var subscription : subscriptions) {
                if (!subscription.awaitMark(Duration.between(Instant.now(), deadline))) {
                    LOG.warn("Webhooks are waiting for Kafka, which did not answer within {}", Words.of(START));
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
    }
}
