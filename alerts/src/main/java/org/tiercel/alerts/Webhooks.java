package org.tiercel.alerts;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

/** Delivers findings, repairs and the news of spot servers at least once. Each target has a thread and a consumer group of its own. */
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
        var groups = new HashSet<String>();
        var jobs = new HashMap<Target, Subscription>();
        for (Target target : targets) {
            String group = target.group();
            if (!groups.add(group)) {
                LOG.warn("A webhook at {} is listed twice; only the first entry is used", target);
                continue;
            }
            Wording wording = target.wording(sender);
            var receiver = new Receiver(target, wording.address(target.url()), policy.exchange());
            var courier = new Courier(receiver, policy, meters, entitled);
            jobs.put(
                    target,
                    new Subscription(
                            () -> consumers.apply(group),
                            new Alerting(kafka, target.route(), wording, courier, policy.remindEvery())));
        }
        return run(jobs);
    }

    /** As {@link #start}, for the news of spot servers. */
    public static Webhooks startForOwners(
            Kafka kafka, List<OwnerTarget> owners, Sender sender, Meters meters, BooleanSupplier entitled)
            throws IOException {
        var policy = RetryPolicy.STANDARD;
        var jobs = new HashMap<Target, Subscription>();
        for (OwnerTarget owner : owners) {
            var receiver = new Receiver(owner.target(), owner.target().url(), policy.exchange());
            var news = new OwnerNews(
                    kafka, owner, new StandardWording(sender), new Courier(receiver, policy, meters, entitled));
            jobs.put(owner.target(), new Subscription(() -> kafka.consumer(owner.group(), Topic.SPOT_CHANGES), news));
        }
        return run(jobs);
    }

    /** Only once every target has been accepted. */
    private static Webhooks run(Map<Target, Subscription> jobs) {
        var webhooks = new Webhooks();
        jobs.forEach((target, job) -> webhooks.workers.add(Worker.start("webhook " + target, Duration.ZERO, job)));
        awaitMarks(jobs.values());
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
