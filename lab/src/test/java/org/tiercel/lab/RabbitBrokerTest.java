package org.tiercel.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.BadInput;
import org.tiercel.oslo.Broker.Delivery;
import org.tiercel.oslo.Broker.QueueState;
import org.tiercel.oslo.Broker.Session;
import org.tiercel.oslo.RabbitBroker;
import org.tiercel.oslo.TransportUrl;

/** On the lab's RabbitMQ, with exchanges, queues and users that OpenStack never sees. */
@ExtendWith(LabExtension.class)
@Timeout(120)
class RabbitBrokerTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final RabbitBroker.Options CLASSIC = new RabbitBroker.Options(null, false);

    private final String exchange = "test-" + UUID.randomUUID();
    private final String queue = exchange + ".ours";
    private final String other = exchange + ".other";

    private Lab lab;
    private TransportUrl.Host host;

    /** Somebody else on the same broker. */
    private Channel bystander;

    @BeforeEach
    void connect(Lab lab) throws Exception {
        this.lab = lab;
        host = TransportUrl.parse(lab.busUrl()).hosts().get(0);
        var factory = new ConnectionFactory();
        factory.setHost(host.name());
        factory.setPort(host.port());
        factory.setUsername(host.user());
        factory.setPassword(host.password());
        bystander = factory.newConnection().createChannel();
        bystander.exchangeDeclare(exchange, "topic");
    }

    @AfterEach
    void tidy() throws IOException {
        try (var connection = bystander.getConnection()) {
            var channel = connection.createChannel();
            channel.queueDelete(queue);
            channel.queueDelete(other);
            channel.exchangeDelete(exchange);
        }
    }

    @Test
    void copiesAMessageAndTakesItFromNobody() throws Exception {
        bystander.queueDeclare(other, true, false, false, null);
        bystander.queueBind(other, exchange, "compute.one");
        try (var session = listening(open())) {
            session.bind(queue, exchange, "compute.#");
            session.publish(exchange, "compute.one", bytes("\"é\""), MINUTE);

            assertThat(receive(session, 1))
                    .extracting(Delivery::exchange, Delivery::routingKey, RabbitBrokerTest::text, Delivery::life)
                    .containsExactly(tuple(exchange, "compute.one", "\"é\"", MINUTE));
            assertThat(session.look(other)).contains(new QueueState(0, 1));
        }

        var properties = bystander.basicGet(other, true).getProps();
        assertThat(properties.getContentType()).isEqualTo("application/json");
        assertThat(properties.getContentEncoding()).isEqualTo("utf-8");
        assertThat(properties.getExpiration()).isEqualTo("60000");
    }

    @Test
    void lookingForWhatIsMissingCreatesNothingAndStopsNothing() throws Exception {
        try (var session = listening(open())) {
            for (int round = 0; round < 2; round++) {
                assertThat(session.look(other)).isEmpty();
                assertThat(session.hasExchange(other)).isFalse();
            }
            assertThatThrownBy(() -> session.bind(queue, other, "#")).hasMessageContaining("no exchange");
            assertThatThrownBy(() -> session.publish(other, "x", bytes("0"), MINUTE))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("no exchange");

            assertThat(session.hasExchange(exchange)).isTrue();
            assertCarries(session);
        }
    }

    @ParameterizedTest(name = "quorum: {0}")
    @ValueSource(booleans = {false, true})
    void onlyWhatWasPolledAndAcknowledgedIsGoneForGood(boolean quorum) throws Exception {
        var broker = broker(lab.busUrl(), new RabbitBroker.Options(null, quorum));
        try (var session = listening(broker.open())) {
            session.publish("", queue, bytes("1"), MINUTE);
            receive(session, 1);
            session.publish("", queue, bytes("2"), MINUTE);
            session.acknowledge();
            session.acknowledge();
            receive(session, 1);
        }

        try (var session = listening(broker.open())) {
            assertThat(receive(session, 1)).map(RabbitBrokerTest::text).containsExactly("2");
        }
        // The broker refuses a declaration that differs from the queue it has.
        bystander.queueDeclare(
                queue,
                true,
                false,
                false,
                Map.of(
                        "x-queue-type", quorum ? "quorum" : "classic",
                        "x-max-length-bytes", 268_435_456L,
                        "x-overflow", "drop-head",
                        "x-message-ttl", 900_000L,
                        "x-expires", 3_600_000L));
    }

    @ParameterizedTest(name = "quorum: {0}")
    @ValueSource(booleans = {false, true})
    void aPollAfterAnEmptyLookHasEverythingFromEveryQueue(boolean quorum) throws Exception {
        try (var session = listening(
                broker(lab.busUrl(), new RabbitBroker.Options(null, quorum)).open())) {
            session.declare(other);
            session.consume(other);
            for (int round = 0; round < 30; round++) {
                for (String target : List.of(queue, other, queue)) {
                    session.publish("", target, new byte[200_000], MINUTE);
                    await().pollDelay(Duration.ZERO)
                            .until(() -> session.look(target).orElseThrow().waiting() == 0);
                }

                assertThat(session.poll(Duration.ZERO))
                        .map(Delivery::routingKey)
                        .containsExactly(queue, other, queue);
                session.acknowledge();
            }
        }
    }

    @Test
    void aBacklogWaitsInTheBrokerUntilItIsAcknowledged() throws Exception {
        var sent = IntStream.range(0, 100).mapToObj(String::valueOf).toList();
        try (var session = listening(open())) {
            for (String body : sent) {
                session.publish("", queue, bytes(body), MINUTE);
            }
            assertThat(session.look(queue)).contains(new QueueState(1, 36));

            var received = new ArrayList<>(session.poll(Duration.ZERO));
            session.acknowledge();
            received.addAll(receive(session, 36));

            assertThat(received).map(RabbitBrokerTest::text).isEqualTo(sent);
        }
    }

    @Test
    void anIntakeTakesMoreAheadButNoMoreThanItsBound() throws Exception {
        try (var session = open()) {
            session.declare(queue);
            for (int number = 0; number < 2100; number++) {
                bystander.basicPublish("", queue, null, bytes(String.valueOf(number)));
            }
            await().until(() -> session.look(queue).orElseThrow().waiting() == 2100);
            var intake = session.intake(delivery -> Integer.valueOf(text(delivery)));
            intake.consume(queue);
            await().until(() -> session.look(queue).orElseThrow().waiting() == 100);

            assertThat(intake.poll(Duration.ZERO))
                    .isEqualTo(IntStream.range(0, 2000).boxed().toList());
            assertThatThrownBy(() -> session.consume(queue)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void aMessageThatCouldNotBeDigestedIsNeverAcknowledged() throws Exception {
        try (var session = open()) {
            session.declare(queue);
            session.publish("", queue, bytes("bad"), MINUTE);
            session.publish("", queue, bytes("2"), MINUTE);
            var intake = session.intake(delivery -> Integer.valueOf(text(delivery)));
            intake.consume(queue);

            assertThatThrownBy(() -> intake.poll(MINUTE)).isInstanceOf(IOException.class);
            assertThatThrownBy(session::acknowledge).isInstanceOf(IOException.class);
        }

        try (var session = listening(open())) {
            assertThat(receive(session, 2)).map(RabbitBrokerTest::text).containsExactly("bad", "2");
        }
    }

    @Test
    void aQueueWithOtherArgumentsIsReplacedOnlyWhileNobodyConsumes() throws Exception {
        bystander.queueDeclare(queue, true, false, false, Map.of("x-queue-type", "quorum"));
        String consumer = bystander.basicConsume(queue, (tag, message) -> {}, tag -> {});
        try (var session = open()) {
            await().until(() -> session.look(queue).orElseThrow().consumers() == 1);
            assertThatThrownBy(() -> session.declare(queue)).hasMessageContaining("something is consuming from it");

            bystander.basicCancel(consumer);
            await().until(() -> session.look(queue).orElseThrow().consumers() == 0);

            assertCarries(listening(session));
        }
    }

    @Test
    void aDeletedQueueEndsTheSession() throws Exception {
        try (var session = listening(open())) {
            bystander.queueDelete(queue);

            assertThatThrownBy(() -> session.poll(MINUTE))
                    .isInstanceOf(IOException.class)
                    .hasMessageEndingWith(queue + " was deleted or lost");
        }
    }

    @Test
    void aBodyPastTheClientsOwnLimitIsCutShortAndTheStreamGoesOn() throws Exception {
        try (var session = listening(open())) {
            bystander.basicPublish("", queue, null, new byte[70 << 20]);
            bystander.basicPublish("", queue, null, new byte[RabbitBroker.MAX_BODY]);
            bystander.basicPublish("", queue, null, new byte[0]);
            bystander.basicPublish("", queue, null, new byte[7]);

            assertThat(receive(session, 4))
                    .map(delivery -> delivery.body().length)
                    .containsExactly(RabbitBroker.MAX_BODY + 1, RabbitBroker.MAX_BODY, 0, 7);
        }
    }

    @Test
    void aLostConnectionStaysLost() throws Exception {
        try (var proxy = BrokerProxy.plain(host.port());
                var session = listening(broker("rabbit://" + login(host.name(), proxy.port()), CLASSIC)
                        .open())) {
            proxy.dropConnections();

            assertThatThrownBy(() -> session.poll(MINUTE)).isInstanceOf(IOException.class);
            assertThatThrownBy(() -> session.look(queue)).isInstanceOf(IOException.class);
            assertThatThrownBy(session::acknowledge).isInstanceOf(IOException.class);
        }
    }

    @Test
    void publishingOnABlockedConnectionHasADeadline() throws Exception {
        try (var proxy = BrokerProxy.plain(host.port())) {
            var url = TransportUrl.parse("rabbit://" + login(host.name(), proxy.port()));
            try (var session = listening(new RabbitBroker(url, CLASSIC, Duration.ofSeconds(3)).open())) {
                proxy.block("low on memory");

                // More than the sockets' buffers hold, so that the write itself hangs.
                assertThatThrownBy(() -> session.publish("", queue, new byte[48 << 20], MINUTE))
                        .isInstanceOf(IOException.class)
                        .hasMessageEndingWith("it has blocked publishers (low on memory)");
            }
        }
    }

    @Test
    void theNextHostIsTriedAfterOneThatIsClosed() throws Exception {
        String url = "rabbit://" + login(host.name(), closedPort()) + "," + login(host.name(), host.port());

        try (var session = listening(broker(url, CLASSIC).open())) {
            assertCarries(session);
        }
    }

    @Test
    void whereNoHostWillDoOneLineSaysWhyForEach() throws Exception {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int closed = closedPort();
            var url = TransportUrl.parse("rabbit://%s,%s,%s:hunter2@%s"
                    .formatted(
                            login(host.name(), closed),
                            login(host.name(), silent.getLocalPort()),
                            host.user(),
                            host.address()));

            assertThatThrownBy(new RabbitBroker(url, CLASSIC, Duration.ofSeconds(3))::open)
                    .isInstanceOf(IOException.class)
                    .hasMessage(
                            "RabbitMQ at 127.0.0.1:%d: cannot connect: Connection refused; "
                                    + "RabbitMQ at 127.0.0.1:%d: cannot connect: no answer within 3 s; "
                                    + "RabbitMQ at %s: cannot connect: it refused the user name or password",
                            closed, silent.getLocalPort(), host.address());
        }
    }

    @Test
    void logsInToAVirtualHostWithAnEscapedPassword() throws Exception {
        String user = exchange;
        String virtualHost = "cell/" + user;
        String server = "rabbit://" + user + ":p%40s+s%2F%2C%C3%A9@" + host.address();
        var broker = broker(server + "/cell%2F" + user, CLASSIC);
        assertThatThrownBy(broker("rabbit://" + login(host.name(), host.port()) + "/" + virtualHost, CLASSIC)::open)
                .hasMessageContaining("vhost " + virtualHost + " not found");

        evaluate("""
                User = <<"%s">>, Host = <<"%s">>,
                ok = rabbit_auth_backend_internal:add_user(User, <<"p@s+s/,", 233/utf8>>, <<"test">>),
                ok = rabbit_vhost:add(Host, <<"test">>),
                ok = rabbit_auth_backend_internal:set_permissions(
                    User, Host, <<"ours$">>, <<".*">>, <<".*">>, <<"test">>).
                """.formatted(user, virtualHost));
        try (var session = listening(broker.open())) {
            assertCarries(session);
            assertThat(session.hasExchange(exchange))
                    .as("the default virtual host's exchange")
                    .isFalse();
            assertThatThrownBy(() -> session.declare(other)).hasMessageContainingAll("ACCESS_REFUSED", other);
            assertThatThrownBy(broker(server, CLASSIC)::open).hasMessageContaining("access to vhost '/' refused");
        } finally {
            evaluate("""
                    ok = rabbit_vhost:delete(<<"%s">>, <<"test">>),
                    ok = rabbit_auth_backend_internal:delete_user(<<"%s">>, <<"test">>).
                    """.formatted(virtualHost, user));
        }
    }

    @Test
    void tlsChecksTheAuthorityAndTheName(@TempDir Path folder) throws Exception {
        var caFile = folder.resolve("ca.pem");
        var trusting = new RabbitBroker.Options(caFile, false);
        try (var proxy = BrokerProxy.tls(host.port(), caFile)) {
            String byName = "rabbit://" + login("localhost", proxy.port()) + "/?ssl=true";
            String byAddress = "rabbit://" + login("127.0.0.1", proxy.port()) + "/?ssl=1&ssl_ca_file=" + caFile;

            try (var session = listening(broker(byName, trusting).open())) {
                assertCarries(session);
            }
            assertThatThrownBy(broker(byName, CLASSIC)::open)
                    .hasMessageContainingAll("TLS failed", "certification path");
            assertThatThrownBy(broker(byAddress, CLASSIC)::open)
                    .hasMessageContainingAll("TLS failed", "alternative names");
            assertThatThrownBy(broker(byName.replace("true", "false"), CLASSIC)::open)
                    .hasMessageContaining("?ssl=true");
            assertThatThrownBy(broker(lab.busUrl() + "?ssl=true", trusting)::open)
                    .hasMessageContaining("TLS failed");

            Files.writeString(caFile, "not a certificate");
            assertThatThrownBy(broker(byName, trusting)::open).hasMessageEndingWith("ca.pem holds no PEM certificate");
            Files.delete(caFile);
            assertThatThrownBy(broker(byName, trusting)::open).hasMessageEndingWith("ca.pem does not exist");
        }
    }

    private Session open() throws Exception {
        return broker(lab.busUrl(), CLASSIC).open();
    }

    private static RabbitBroker broker(String url, RabbitBroker.Options options) throws BadInput {
        return new RabbitBroker(TransportUrl.parse(url), options);
    }

    private String login(String name, int port) {
        return host.user() + ":" + host.password() + "@" + name + ":" + port;
    }

    private Session listening(Session session) throws IOException {
        session.declare(queue);
        session.consume(queue);
        return session;
    }

    private void assertCarries(Session session) throws Exception {
        session.publish("", queue, bytes("{}"), MINUTE);
        assertThat(session.poll(MINUTE)).map(RabbitBrokerTest::text).containsExactly("{}");
    }

    private static List<Delivery> receive(Session session, int count) {
        var received = new ArrayList<Delivery>();
        await().pollDelay(Duration.ZERO).atMost(MINUTE).until(() -> {
            received.addAll(session.poll(Duration.ofSeconds(1)));
            return received.size() >= count;
        });
        return received;
    }

    /** Runs Erlang in the broker, through the lab's rabbitmqctl. One call does the work of several slow ones. */
    private void evaluate(String erlang) {
        lab.run("rabbitmqctl", "eval", erlang);
    }

    private static int closedPort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static String text(Delivery delivery) {
        return new String(delivery.body(), UTF_8);
    }
}
