package org.tiercel.alerts;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Real webhooks, between fake topics and a fake receiver. */
abstract class Delivering {
    static final RetryPolicy QUICK = new RetryPolicy(
            Duration.ofMinutes(1),
            Duration.ofMillis(1),
            Duration.ofMillis(20),
            3,
            Duration.ofDays(1),
            Duration.ofDays(1));

    final FakeTopics topics = new FakeTopics();
    final List<String> outcomes = new CopyOnWriteArrayList<>();
    volatile BooleanSupplier entitled = () -> true;
    FakeReceiver receiver;
    Webhooks webhooks;

    @BeforeEach
    void listen() throws IOException {
        receiver = new FakeReceiver();
    }

    @AfterEach
    void stop() {
        webhooks.close();
        receiver.close();
    }

    void start(RetryPolicy policy, Target... targets) throws IOException {
        webhooks = Webhooks.start(
                FakeTopics.KAFKA,
                List.of(targets),
                new Sender("lab", URI.create("https://tiercel.example")),
                (counter, labels) -> outcomes.add(labels[0]),
                () -> entitled.getAsBoolean(),
                policy,
                topics::consumer);
    }

    void start() throws IOException {
        start(QUICK, receiver.target());
    }

    void awaitTheEnd() {
        await().until(() -> topics.isCommittedToTheEnd(receiver.target()));
    }

    void start(Target.Format format, Target.Route route) throws IOException {
        start(QUICK, target(format, route));
    }

    Target target(Target.Format format, Target.Route route) {
        return new Target(receiver.target().url(), FakeReceiver.SECRET, format, route, "Bearer t1", null);
    }
}
