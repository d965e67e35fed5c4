package org.tiercel.app.preflight;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.tiercel.ingest.BusOptions;

/** The RabbitMQ policy that bounds Tiercel's queues. The notifiers declare theirs with no bound, and refuse any other. */
final class BrokerPolicy {
    private static final String DEFINITION =
            "{\"max-length-bytes\": 268435456, \"overflow\": \"drop-head\", \"message-ttl\": 900000}";

    private BrokerPolicy() {}

    static String command(String virtualHost, BusOptions options) {
        var queues = new ArrayList<>(List.of(BusOptions.TAP_QUEUE, BusOptions.REPLY_QUEUE));
        if (!options.sharedTopic()) {
            queues.addAll(options.notificationQueues());
        }
        String pattern = queues.stream()
                .map(queue -> queue.replaceAll("\\W", "\\\\$0"))
                .collect(Collectors.joining("|", "^(", ")$"));
        return "rabbitmqctl set_policy -p %s --apply-to queues --priority 10 tiercel %s %s"
                .formatted(quoted(virtualHost), quoted(pattern), quoted(DEFINITION));
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
