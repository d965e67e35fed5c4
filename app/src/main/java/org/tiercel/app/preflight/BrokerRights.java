package org.tiercel.app.preflight;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Words;
import org.tiercel.ingest.BusOptions;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.TransportUrl;

/** The commands that give Tiercel the least that it needs of one virtual host, and that bound its queues there. */
record BrokerRights(TransportUrl url, BusOptions options) {
    private static final String OWN_USER = "tiercel";
    private static final String DEFAULT_EXCHANGE = "amq.default";
    private static final String BOUNDS = "{\"max-length-bytes\": " + Broker.QUEUE_BYTES
            + ", \"overflow\": \"drop-head\", \"message-ttl\": " + Broker.MESSAGE_LIFE.toMillis() + "}";

    /** Patterns for the services' queues. A right goes by name alone, so they must match no fanout exchange. */
    private static final List<String> SERVICES =
            List.of("conductor", "scheduler", "cinder-scheduler", "(compute|cinder-volume)\\.(?!.*_fanout$).+");

    /** A URL is often copied from nova.conf, and to narrow the rights of that user would stop the cloud. */
    String user() {
        String user = url.hosts().get(0).user();
        return user.contains(OWN_USER) ? user : OWN_USER;
    }

    String addUser() {
        return "rabbitmqctl add_user " + Words.quoted(user());
    }

    /**
     * To bind a queue is to write to it, and to read the exchange. A newer broker shows a queue only to a user with some
     * right on it, and to write is the one that cannot consume, purge or delete it.
     */
    String permissions() {
        var own = List.of(BusOptions.TAP_QUEUE, BusOptions.REPLY_QUEUE, BusChecks.QUEUE);
        var exchanges = List.of(options.exchange(), options.cinderExchange());
        // Preflight looks at the first of a shared topic's queues.
        List<String> shared =
                options.sharedTopic() ? options.notificationQueues().subList(0, 1) : List.of();
        var written = options.listenOnly()
                ? List.of(own, shared)
                : List.of(own, shared, exchanges, List.of(DEFAULT_EXCHANGE));
        String write = anyOf(Stream.concat(escaped(written), SERVICES.stream()));
        return "rabbitmqctl set_permissions -p %s %s %s %s %s"
                .formatted(
                        virtualHost(),
                        Words.quoted(user()),
                        exactly(List.of(own)),
                        write,
                        exactly(List.of(own, drained(), exchanges)));
    }

    /** The notifiers declare their queues with no bound, and refuse any other, so only a policy can give one. */
    String policy() {
        return "rabbitmqctl set_policy -p %s --apply-to queues --priority 10 tiercel %s %s"
                .formatted(
                        virtualHost(),
                        exactly(List.of(List.of(BusOptions.TAP_QUEUE, BusOptions.REPLY_QUEUE), drained())),
                        Words.quoted(BOUNDS));
    }

    private List<String> drained() {
        return options.sharedTopic() ? List.of() : options.notificationQueues();
    }

    private String virtualHost() {
        return Words.quoted(url.virtualHost());
    }

    private static String exactly(List<List<String>> names) {
        return anyOf(escaped(names));
    }

    private static Stream<String> escaped(List<List<String>> names) {
        return names.stream().flatMap(List::stream).distinct().map(name -> name.replaceAll("\\W", "\\\\$0"));
    }

    private static String anyOf(Stream<String> patterns) {
        return Words.quoted(patterns.collect(Collectors.joining("|", "^(", ")$")));
    }
}
