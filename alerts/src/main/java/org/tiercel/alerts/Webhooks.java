package org.tiercel.alerts;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Ids;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;

/** Delivers findings and repairs at least once. Each target has a thread and a consumer group of its own. */
public final class Webhooks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Webhooks.class);
    private static final Duration START = Duration.ofSeconds(10);

    /** @param secret {@code whsec_}, then base64 */
    public record Target(URI url, String secret) {
        public Target {
            if (url.getHost() == null
                    || url.getPort() > 65_535
                    || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
                throw new IllegalArgumentException("a webhook's URL must be http or https, with a valid host and port");
            }
            if (SigningSecret.key(secret).length == 0) {
                throw new IllegalArgumentException("a webhook's secret must be whsec_, then base64");
            }
        }

        String group() {
            return Ids.of("webhook", url);
        }

        /** Only the scheme, host and port: the rest of a webhook's URL is often its password. */
        @Override
        public String toString() {
            return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
        }
    }

    private final List<Worker> workers = new ArrayList<>();

    private Webhooks() {}

    /**
     * Call it before anything that publishes findings or repairs: what is published after it returns is news to
     * every target, even to a new one. It waits a few seconds at most for Kafka, and never for a receiver.
     */
    public static Webhooks start(Kafka kafka, List<Target> targets, Meters meters) {
        return start(
                kafka,
                targets,
                meters,
                RetryPolicy.STANDARD,
                group -> kafka.consumer(group, Topic.FINDINGS, Topic.REPAIRS));
    }

    static Webhooks start(
            Kafka kafka,
            List<Target> targets,
            Meters meters,
            RetryPolicy policy,
            Function<String, Consumer<String, byte[]>> consumers) {
        var webhooks = new Webhooks();
        var subscriptions = new HashMap<String, Subscription>();
        for (Target target : targets) {
            String group = target.group();
            if (subscriptions.containsKey(group)) {
                LOG.warn("A webhook at {} is listed twice; only the first entry is used", target);
                continue;
            }
            var subscription =
                    new Subscription(kafka, () -> consumers.apply(group), new Courier(target, policy, meters));
            subscriptions.put(group, subscription);
            webhooks.workers.add(Worker.start("webhook " + target, Duration.ZERO, subscription));
        }
        awaitMarks(subscriptions.values());
        return webhooks;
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
