package org.tiercel.app.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.app.service.Parts;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.bus.spy.Pass;
import org.tiercel.bus.spy.ReportsTopic;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.ingest.SpyRelay;

/** The door and the relay, on one real broker. Each test has hosts of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SpiesOnKafkaTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Parts parts = new Parts();
    private final List<Event> events = new CopyOnWriteArrayList<>();
    private final List<String> counted = new CopyOnWriteArrayList<>();
    private final AtomicLong epoch = new AtomicLong();
    private final AtomicLong uptime = new AtomicLong();
    private final Enrolment enrol;
    private final EmbeddedKafka broker;
    private final Kafka kafka;
    private final SpyRelay relay;
    private final Instant relayStarted;

    SpiesOnKafkaTest() throws Exception {
        enrol = new Enrolment(parts.temporaryFolder());
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        assertThat(enrol.run("early", "--listen", "127.0.0.1:" + port).err()).isEmpty();
        broker = parts.add(EmbeddedKafka.start(enrol.folder().resolve("data/kafka"), enrol.trust(), "tiercel"));
        kafka = new Kafka(broker.bootstrapServers(), "tiercel");
        kafka.createTopics();
        ReportsTopic.harden(kafka);

        try (var early = new Host("early")) {
            early.send(early.beat(0));
            early.send(early.batch(1));
        }
        relayStarted = Instant.now();
        relay = parts.add(new SpyRelay(
                kafka,
                enrol.trust(),
                events::addAll,
                epoch::get,
                (counter, labels) -> counted.add(Words.of(counter) + " " + String.join(" ", labels))));
        soon().until(relay::obstacle, Optional::isEmpty);
    }

    @AfterAll
    void stop() {
        parts.close();
    }

    @Test
    void whatWaitedInKafkaIsLateAndComesBeforeTheFirstSight() throws Exception {
        var firstSight = all(Event.Sight.class)
                .filter(sight -> sight.problem() == null)
                .findFirst()
                .orElseThrow();

        assertThat(spied("early")).singleElement().satisfies(spied -> {
            assertThat(spied.report()).isInstanceOf(Report.Batch.class);
            assertThat(spied.late()).isTrue();
            assertThat(events.indexOf(spied)).isLessThan(events.indexOf(firstSight));
        });
        assertThat(relay.heard("early")).isEmpty();
        assertThat(firstSight.since()).isBetween(relayStarted, firstSight.at());
        assertThat(relay.restart("early", "nova-compute", "1", 1)
                        .get(1, TimeUnit.MINUTES)
                        .result())
                .isEqualTo(Outcome.Result.REFUSED);
    }

    @Test
    void aLiveBeatIsPassedOnOnceAndEverySightFollowsWhatTheBrokerHad() throws Exception {
        try (var host = new Host("live")) {
            var beat = host.beatUntilHeard(0);
            host.send(beat);
            var last = host.batch(1);
            host.send(last);
            Instant stored = Instant.now();

            var sight = first(
                    Event.Sight.class, any -> any.problem() == null && any.at().isAfter(stored));
            assertThat(spied("live"))
                    .extracting(Event.Spied::report)
                    .containsOnlyOnce(beat)
                    .endsWith(last);
            assertThat(spied("live")).allMatch(spied -> events.indexOf(spied) < events.indexOf(sight));
        }
    }

    @Test
    void oneSpyCannotSpeakForAnotherHostNorSendNonsense() throws Exception {
        try (var liar = new Host("liar");
                var victim = new Host("victim")) {
            byte[] lie = liar.pass.key().seal(victim.batch(1));
            long before = Collections.frequency(counted, "spy-reports forged");
            liar.write(Topic.REPORTS, "victim", lie);
            liar.write(Topic.REPORTS, "liar", lie);
            liar.write(Topic.REPORTS, null, null);
            liar.send(new Report.Batch(
                    "liar",
                    "run",
                    1,
                    "log",
                    List.of(new Report.Entry(1, 0, new Happening.WorkerDied("a:b", ""))),
                    false));
            liar.send(liar.batch(2));

            soon().until(() -> !spied("liar").isEmpty());
            assertThat(spied("liar")).extracting(Event.Spied::report).containsExactly(liar.batch(2));
            assertThat(spied("victim")).isEmpty();
            assertThat(Collections.frequency(counted, "spy-reports forged") - before)
                    .isGreaterThanOrEqualTo(4);
            soon().until(() -> all(Event.Forged.class).findAny().isPresent());
        }
    }

    @Test
    void ordersAreSealedForTheRunAndOnlyTheAskedHostCanAnswer() throws Exception {
        try (var peer = new Host("peer");
                var meddler = new Host("meddler")) {
            var done = new Outcome(Outcome.Result.DONE, "it answered");
            peer.beatUntilHeard(7);
            Instant asked = Instant.now();
            relay.obey(new Command.Reach(asked.minusSeconds(60), "stale", List.of(), List.of("peer")));
            relay.obey(new Command.Reach(asked, "target", List.of("192.0.2.1:1"), List.of("peer", "unheard")));
            var restart = relay.restart("peer", "nova-compute", "boot/1", 3);

            var orders = peer.orders(2);
            assertThat(orders)
                    .extracting(Order::run, Order::epoch, Order::task)
                    .containsExactly(
                            tuple("run", 7L, new Order.Reach("target", List.of("192.0.2.1:1"))),
                            tuple("run", 3L, new Order.Restart("nova-compute", "boot/1")));
            assertThat(orders.get(1).expires()).isGreaterThanOrEqualTo(uptime.get() + 10_000);

            for (Order order : orders) {
                meddler.answer(order, new Outcome(Outcome.Result.UNREACHABLE, ""));
                peer.answer(order, done);
                peer.answer(order, new Outcome(Outcome.Result.FAILED, ""));
            }
            assertThat(restart.get(1, TimeUnit.MINUTES)).isEqualTo(done);
            first(Event.Peered.class, any -> true);
            assertThat(all(Event.Peered.class)).singleElement().satisfies(peered -> {
                assertThat(peered)
                        .extracting(Event.Peered::peer, Event.Peered::target, Event.Peered::outcome)
                        .containsExactly("peer", "target", done);
                assertThat(peered.askedAt()).isBetween(asked, peered.at());
            });
            assertThat(counted).contains("spy-orders done");
        }
    }

    @Test
    void aNewLeaderGreetsASpyThatHasNotHeardOfIt() throws Exception {
        try (var host = new Host("behind")) {
            epoch.set(9);
            host.beatUntilHeard(8);

            assertThat(host.orders(1))
                    .extracting(Order::epoch, Order::task)
                    .containsExactly(tuple(9L, new Order.Greet()));
        } finally {
            epoch.set(0);
        }
    }

    @Test
    void theDoorTakesNobodyWithoutTlsAndTheRightLogin() throws Exception {
        Pass pass = enrol.pass("early");
        var guessed = new Pass(new HostKey("early", new byte[32]), pass.kafka(), pass.certificate());
        var borrowed = new Pass(new HostKey("other", pass.key().secret()), pass.kafka(), pass.certificate());
        var plaintext = pass.kafka().clientConfig();
        var noLogin = pass.clientConfig();
        noLogin.put("security.protocol", "SSL");

        assertThat(topics(pass.clientConfig(), PATIENCE))
                .containsExactlyInAnyOrder("tiercel.reports", "tiercel.orders");
        for (Pass wrong : List.of(guessed, borrowed)) {
            assertThatThrownBy(() -> topics(wrong.clientConfig(), PATIENCE))
                    .isInstanceOf(SaslAuthenticationException.class);
        }
        for (var config : List.of(plaintext, noLogin)) {
            // The broker hangs up, and the client tries again until its time is over.
            assertThatThrownBy(() -> topics(config, Duration.ofMillis(700))).isInstanceOf(KafkaException.class);
        }
    }

    @Test
    void aSpyTrustsNoOtherBroker() throws Exception {
        Pass pass = enrol.pass("early");
        var other = new Pass(
                pass.key(),
                pass.kafka(),
                Certificates.newDoor("a:1", "a:1", enrol.folder()).certificate());

        assertThatThrownBy(() -> topics(other.clientConfig(), PATIENCE)).isInstanceOf(SslAuthenticationException.class);
    }

    /** The name is that of Kafka's own user on loopback, which may do anything. */
    @Test
    void aSpyMayOnlyWriteReportsAndReadOrders() throws Exception {
        try (var host = new Host("ANONYMOUS");
                var admin = Admin.create(host.pass.clientConfig())) {
            for (var topic : List.of(Topic.EVENTS, Topic.ORDERS)) {
                try (var writer = new Host("ANONYMOUS")) {
                    assertThatThrownBy(() -> writer.write(topic, "a", new byte[1]))
                            .hasCauseInstanceOf(TopicAuthorizationException.class);
                }
            }
            for (var topic : List.of(Topic.REPORTS, Topic.FINDINGS)) {
                assertThatThrownBy(() -> host.read(topic, 1)).isInstanceOf(TopicAuthorizationException.class);
            }
            var orders = new ConfigResource(ConfigResource.Type.TOPIC, "tiercel.orders");
            var change = new AlterConfigOp(new ConfigEntry("retention.ms", "1"), AlterConfigOp.OpType.SET);
            assertThat(List.<Future<?>>of(
                            admin.createTopics(List.of(new NewTopic("mine", 1, (short) 1)))
                                    .all(),
                            admin.deleteTopics(List.of("tiercel.reports")).all(),
                            admin.incrementalAlterConfigs(Map.of(orders, List.of(change)))
                                    .all(),
                            admin.describeConfigs(List.of(new ConfigResource(ConfigResource.Type.BROKER, "1")))
                                    .all()))
                    .allSatisfy(call -> assertThatThrownBy(() -> call.get(1, TimeUnit.MINUTES))
                            .hasCauseInstanceOf(AuthorizationException.class));
            assertThatThrownBy(() -> admin.listConsumerGroupOffsets("tiercel.spies")
                            .all()
                            .get(1, TimeUnit.MINUTES))
                    .hasCauseInstanceOf(GroupAuthorizationException.class);
        }
    }

    @Test
    void aRevocationHoldsAtOnceAlsoForAnOpenConnectionAndOnLoopback() throws Exception {
        try (var host = new Host("sacked");
                var local = new Host(new Pass(host.pass.key(), kafka, null), Map.of())) {
            host.send(host.batch(1));
            soon().until(() -> spied("sacked").size() == 1);
            long before = Collections.frequency(counted, "spy-reports forged");

            assertThat(enrol.run("sacked", "--revoke").status()).isZero();

            assertThatThrownBy(() -> host.send(host.batch(2))).hasCauseInstanceOf(TopicAuthorizationException.class);
            assertThatThrownBy(() -> topics(host.pass.clientConfig(), PATIENCE))
                    .isInstanceOf(SaslAuthenticationException.class);
            local.send(host.batch(3));
            soon().until(() -> Collections.frequency(counted, "spy-reports forged") > before);
            assertThat(spied("sacked")).hasSize(1);
        }
    }

    @Test
    void aHostsClockMayBeWrongButItsRecordsAndItsRateAreBounded() throws Exception {
        try (var host = new Host("greedy");
                var zipping = new Host(host.pass, Map.of("compression.type", "gzip"))) {
            long nextYear = Instant.now().plus(Duration.ofDays(365)).toEpochMilli();
            host.producer
                    .send(new ProducerRecord<>(
                            "tiercel.reports",
                            0,
                            nextYear,
                            "greedy",
                            host.pass.key().seal(host.batch(1))))
                    .get(1, TimeUnit.MINUTES);
            soon().until(() -> spied("greedy").size() == 1);

            assertThatThrownBy(() -> zipping.write(Topic.REPORTS, "greedy", new byte[900_000]))
                    .hasCauseInstanceOf(InvalidRecordException.class);

            for (int sent = 0; !host.wasThrottled(); sent++) {
                assertThat(sent).as("records of 900 kB taken at full speed").isLessThan(20);
                host.write(Topic.REPORTS, "greedy", new byte[900_000]);
            }
        }
    }

    @Test
    void anAddressThatIsTakenIsOneClearError() {
        assertThatThrownBy(() -> EmbeddedKafka.start(enrol.folder().resolve("second"), enrol.trust(), "tiercel"))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("Cannot listen for spies on 127.0.0.1:");
    }

    @Test
    @org.junit.jupiter.api.Order(Integer.MAX_VALUE)
    void withoutABrokerThereIsNoGoodSight() throws Exception {
        try (var admin = Admin.create(kafka.clientConfig())) {
            soon().until(
                            () -> admin.listConsumerGroupOffsets("tiercel.spies")
                                    .partitionsToOffsetAndMetadata()
                                    .get(1, TimeUnit.MINUTES),
                            offsets -> offsets.containsKey(kafka.partition(Topic.REPORTS)));
        }
        broker.close();
        Instant gone = Instant.now();

        first(Event.Sight.class, sight -> sight.at().isAfter(gone));
        assertThat(all(Event.Sight.class).filter(sight -> sight.at().isAfter(gone)))
                .allMatch(sight -> sight.problem() != null);
        assertThat(relay.obstacle()).contains("the spies' reports: Kafka does not answer");
    }

    private static ConditionFactory soon() {
        return await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    private <T extends Event> Stream<T> all(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast);
    }

    private <T extends Event> T first(Class<T> type, Predicate<T> wanted) {
        return soon().until(() -> all(type).filter(wanted).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    private List<Event.Spied> spied(String host) {
        return all(Event.Spied.class)
                .filter(spied -> spied.report().host().equals(host))
                .toList();
    }

    private static Set<String> topics(Map<String, Object> config, Duration patience) {
        var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
        try {
            return consumer.listTopics(patience).keySet();
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private Pass enrolled(String name) throws Exception {
        assertThat(enrol.run(name).err()).isEmpty();
        return enrol.pass(name);
    }

    /** Stands in for a spy. It is enrolled while the broker runs. */
    private final class Host implements AutoCloseable {
        final Pass pass;
        final KafkaProducer<String, byte[]> producer;

        Host(String name) throws Exception {
            this(enrolled(name), Map.of());
        }

        Host(Pass pass, Map<String, Object> extra) {
            this.pass = pass;
            var config = pass.clientConfig();
            config.put("max.in.flight.requests.per.connection", 1);
            config.putAll(extra);
            producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        }

        Report.Beat beat(long seenEpoch) {
            return new Report.Beat(
                    pass.key().host(),
                    "run",
                    uptime.addAndGet(1000),
                    60_000,
                    seenEpoch,
                    List.of(),
                    "log",
                    0,
                    List.of(),
                    0,
                    null);
        }

        Report.Batch batch(long number) {
            return new Report.Batch(
                    pass.key().host(),
                    "run",
                    1,
                    "log",
                    List.of(new Report.Entry(number, 0, new Happening.Leaving())),
                    false);
        }

        /** On a busy machine the relay may rightly call a beat late. */
        Report.Beat beatUntilHeard(long seenEpoch) {
            return soon().until(
                            () -> {
                                var beat = beat(seenEpoch);
                                send(beat);
                                Instant stored = Instant.now();
                                first(
                                        Event.Sight.class,
                                        sight -> sight.problem() == null
                                                && sight.at().isAfter(stored));
                                return relay.heard(beat.host());
                            },
                            Optional::isPresent)
                    .orElseThrow();
        }

        void answer(Order order, Outcome outcome) throws Exception {
            send(new Report.Answer(pass.key().host(), "run", 1, order.id(), outcome));
        }

        void send(Report report) throws Exception {
            write(Topic.REPORTS, report.host(), pass.key().seal(report));
        }

        void write(Topic<?> topic, @Nullable String key, byte @Nullable [] value) throws Exception {
            producer.send(new ProducerRecord<>(kafka.name(topic), 0, key, value))
                    .get(1, TimeUnit.MINUTES);
        }

        List<Order> orders(int count) {
            return read(Topic.ORDERS, count).stream()
                    .map(bytes -> pass.key().openOrder(bytes).orElseThrow())
                    .toList();
        }

        List<byte[]> read(Topic<?> topic, int count) {
            var consumer =
                    new KafkaConsumer<>(pass.clientConfig(), new StringDeserializer(), new ByteArrayDeserializer());
            try {
                consumer.assign(List.of(kafka.partition(topic)));
                consumer.seek(kafka.partition(topic), 0);
                var mine = new ArrayList<byte[]>();
                soon().until(() -> {
                    for (var record : consumer.poll(Duration.ofMillis(100))) {
                        if (pass.key().host().equals(record.key())) {
                            mine.add(record.value());
                        }
                    }
                    return mine.size() >= count;
                });
                return mine;
            } finally {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        }

        boolean wasThrottled() {
            return producer.metrics().entrySet().stream()
                    .anyMatch(metric -> metric.getKey().name().equals("produce-throttle-time-max")
                            && (Double) metric.getValue().metricValue() > 0);
        }

        @Override
        public void close() {
            producer.close(Duration.ZERO);
        }
    }
}
