package org.tiercel.simulator.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.oslo.Broker;
import org.tiercel.simulator.base.Loop;

class MemoryBrokerTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    private final Loop loop = new Loop();
    private final MemoryBroker broker =
            new MemoryBroker(loop, new Router(now::get), new Bounds(1000, Duration.ofMinutes(15)));
    private Broker.Session session;

    @BeforeEach
    void open() throws IOException {
        session = broker.open();
        session.declare("q");
    }

    @AfterEach
    void close() {
        loop.close();
    }

    @ParameterizedTest
    @CsvSource({
        "compute.#, compute, 1",
        "compute.#, compute.a.example.org, 1",
        "compute.#, compute-alt, 0",
        "compute.*, compute.a, 1",
        "compute.*, compute.a.b, 0",
        "#.info, tiercel.info, 1",
        "conductor, conductor.controller, 0"
    })
    void routesByTopic(String pattern, String key, int copies) throws IOException {
        session.bind("q", "nova", pattern);
        session.publish("nova", key, new byte[1], MINUTE);
        assertThat(session.look("q")).contains(new Broker.QueueState(0, copies));
    }

    @Test
    void givesAQueueOneCopyHoweverManyBindingsMatch() throws IOException {
        session.bind("q", "nova", "#");
        session.bind("q", "nova", "key");
        session.publish("nova", "key", new byte[1], MINUTE);
        assertThat(session.look("q")).contains(new Broker.QueueState(0, 1));
    }

    @Test
    void deliversAgainInOrderWhatWasNotAcknowledged() throws Exception {
        session.consume("q");
        send("a", MINUTE);
        assertThat(poll(session)).containsExactly("a");
        send("b", MINUTE);
        session.acknowledge();
        send("c", MINUTE);
        assertThat(poll(session)).containsExactly("b", "c");

        broker.cutConnections();
        assertThatThrownBy(() -> poll(session)).isInstanceOf(IOException.class);
        assertThatThrownBy(session::acknowledge).isInstanceOf(IOException.class);
        Broker.Session later = broker.open();
        later.consume("q");
        assertThat(poll(later)).containsExactly("b", "c");
    }

    @Test
    void keepsWhatIsPastThePrefetchWaiting() throws Exception {
        session.consume("q");
        for (int i = 0; i < 1006; i++) {
            send("m", MINUTE);
        }
        assertThat(session.look("q")).contains(new Broker.QueueState(1, 6));
        assertThat(poll(session)).hasSize(1000);
        session.acknowledge();
        assertThat(poll(session)).hasSize(6);
    }

    @Test
    void dropsAnExpiredMessageOnlyAtTheHead() throws IOException {
        send("early", MINUTE);
        send("lasting", Duration.ofDays(1));
        send("behind", MINUTE);
        now.set(Instant.EPOCH.plusSeconds(61));
        assertThat(session.look("q")).contains(new Broker.QueueState(0, 2));
        now.set(Instant.EPOCH.plus(Duration.ofMinutes(16)));
        assertThat(session.look("q")).contains(new Broker.QueueState(0, 0));
    }

    @Test
    void dropsTheOldestWhenFull() throws Exception {
        for (String letter : List.of("a", "b", "c")) {
            send(letter.repeat(400), MINUTE);
        }
        session.consume("q");
        assertThat(poll(session)).containsExactly("b".repeat(400), "c".repeat(400));
    }

    @Test
    void refusesWhatDoesNotExistAndGoesOn() throws IOException {
        assertThatThrownBy(() -> session.consume("none"))
                .isInstanceOf(IOException.class)
                .hasMessage("there is no queue none");
        assertThatThrownBy(() -> session.bind("q", "neutron", "#"))
                .isInstanceOf(IOException.class)
                .hasMessage("there is no exchange neutron");
        assertThat(session.look("none")).isEmpty();
        assertThat(session.hasExchange("nova")).isTrue();
    }

    @Test
    void cannotBeOpenedOnceTheCloudIsClosed() {
        loop.close();
        assertThatThrownBy(broker::open).isInstanceOf(IOException.class).hasMessageContaining("closed");
    }

    private void send(String text, Duration life) throws IOException {
        session.publish("", "q", text.getBytes(UTF_8), life);
    }

    private static List<String> poll(Broker.Session session) throws Exception {
        return session.poll(MINUTE).stream()
                .map(delivery -> new String(delivery.body(), UTF_8))
                .toList();
    }
}
