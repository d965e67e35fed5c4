package org.tiercel.app.preflight;

import java.util.List;
import java.util.stream.Collectors;
import org.tiercel.core.Words;
import org.tiercel.ingest.BusOptions;
import org.tiercel.oslo.TransportUrl;

/** The commands that give Tiercel the least that it needs of one virtual host, and that bound its queues there. */
record BrokerRights(TransportUrl url, BusOptions options) {
    private static final String OWN_USER = "tiercel";
    private static final String DEFAULT_EXCHANGE = "amq.default";
    private static final String BOUNDS =
            "{\"max-length-bytes\": 268435456, \"overflow\": \"drop-head\", \"message-ttl\": 900000}";

    /** A URL is often copied from nova.conf, and to narrow the rights of that user would stop the cloud. */
    String user() {
        String user = url.hosts().get(0).user();
        return user.contains(OWN_USER) ? user : OWN_USER;
    }

    String addUser() {
        return "rabbitmqctl add_user " + Words.quoted(user());
    }

    /** To bind a queue is to write to it, and to read the exchange. */
    String permissions() {
        var own = List.of(BusOptions.TAP_QUEUE, BusOptions.REPLY_QUEUE, BusChecks.QUEUE);
        var exchanges = List.of(options.exchange(), options.cinderExchange());
        String write = options.listenOnly()
                ? exactly(List.of(own))
                : exactly(List.of(own, exchanges, List.of(DEFAULT_EXCHANGE)));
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
        return Words.quoted(names.stream()
                .flatMap(List::stream)
                .distinct()
                .map(name -> name.replaceAll("\\W", "\\\\$0"))
                .collect(Collectors.joining("|", "^(", ")$")));
    }
}
