package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.tiercel.oslo.Broker;

/**
 * Takes up the queues of Tiercel's own topic, which the notifiers declare when they first send to them. RabbitMQ logs
 * an error for each look at a queue that does not exist, so the tap is bound to the key of a missing one instead, and
 * its first copy tells that the queue has come.
 */
final class NotifierQueues {
    /** For a queue that another service's notifier has declared, on an exchange that is not tapped. */
    private static final Duration SEEK_EVERY = Duration.ofHours(1);

    private final Broker.Session session;
    private final Broker.Intake<?> intake;
    private final BusOptions options;
    private final Set<String> missing = new LinkedHashSet<>();
    private final List<String> consumed = new ArrayList<>();
    private Instant soughtAt = Instant.now();

    NotifierQueues(Broker.Session session, Broker.Intake<?> intake, BusOptions options) {
        this.intake = intake;
        this.session = session;
        this.options = options;
        if (!options.sharedTopic()) {
            missing.addAll(options.notificationQueues());
        }
    }

    /** To be called once the tap is bound, so that no queue can come unseen. */
    void takeUp() throws IOException {
        seek(options.eventQueues().stream().filter(missing::contains).toList());
    }

    Set<String> missing() {
        return missing;
    }

    List<String> consumed() {
        return consumed;
    }

    void tend() throws IOException {

        if (Instant.now().isAfter(soughtAt.plus(SEEK_EVERY))) {
            soughtAt = Instant.now();
            seek(List.copyOf(missing));
        }
    }

    /** @return whether a queue has come */
    boolean delivered(Stream<String> routingKeys) throws IOException {
        int before = missing.size();
        seek(routingKeys.filter(missing::contains).distinct().toList());
        return missing.size() < before;
    }

    private void seek(List<String> queues) throws IOException {
        for (String queue : queues) {
            var state = session.look(queue);
            if (state.isEmpty()) {
                continue;
            }

            if (state.get().consumers() > 0) {
                throw new IOException("something else reads the queue " + queue
                        + "; give Tiercel a topic of its own, or set bus.shared-topic");
            }
            intake.consume(queue);
            missing.remove(queue);
            consumed.add(queue);
        }
    }
}
