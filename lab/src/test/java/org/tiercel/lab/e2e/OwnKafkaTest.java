package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

/** With a Kafka that is not Tiercel's, and takes anybody's messages. It is on loopback, and so are the spies. */
@Tag("long")
@Tag("spies")
class OwnKafkaTest extends WithSpies {
    private static final String HOST = "compute-1";

    private OwnKafka kafka;

    @Override
    boolean hasNetwork() {
        return false;
    }

    @BeforeAll
    void startKafka(@TempDir Path kafkaFolder) throws Exception {
        kafka = new OwnKafka(kafkaFolder);
    }

    @AfterAll
    void stopKafka() {
        if (kafka != null) {
            kafka.close();
        }
    }

    @Override
    String settings() {
        return "kafka: {bootstrap-servers: \"%s\"}".formatted(kafka.address());
    }

    @Override
    void enrol() {
        lab.run(
                "spies",
                "enrol",
                "--no-door",
                "--config",
                folder.resolve("tiercel.yaml").toString());
    }

    @Test
    void aRestartOfKafkaTakesNoHostDown() throws Throwable {
        kafka.close();
        holdsFor(Duration.ofSeconds(10), this::assertNobodyFenced);

        kafka.start();

        tiercel.awaitReady();
        assertNoFalseDown(LONG_ENOUGH, () -> {});
        assertThat(findings("kind", "failed-layer")).isEmpty();
        inject("kill", "start", "compute-2");
        awaitRepair("restart-service", compute("compute-2"), "verified");
    }

    @Test
    void refusesAndReportsOrdersThatAreForgedReplayedExpiredOrDeposed() throws Exception {
        var topics = Topics.of(tiercel);
        HostKey key =
                Pass.read(lab.home().resolve("run/spies/" + HOST + ".pass")).key();
        inject("kill", "start", HOST);
        awaitRepair("restart-service", compute(HOST), "verified");
        awaitHealth();
        byte[] genuine = topics.stored(Topic.ORDERS, HOST).stream()
                .filter(bytes -> key.openOrder(bytes).orElseThrow().task() instanceof Order.Restart)
                .findFirst()
                .orElseThrow();
        var beats = topics.stored(Topic.REPORTS, HOST).stream()
                .flatMap(bytes -> key.openReport(bytes).stream())
                .filter(Report.Beat.class::isInstance)
                .toList();
        var beat = (Report.Beat) beats.get(beats.size() - 1);
        var running = lab.process(HOST);
        long later = beat.uptime() + Tiercel.PATIENCE.toMillis();

        // Each is wrong in one way only, and would otherwise restart the compute.
        var otherKey = Pass.read(lab.home().resolve("run/spies/compute-2.pass")).key();
        topics.write(Topic.ORDERS, HOST, otherKey.seal(restart(beat, beat.epoch(), later)));
        topics.write(Topic.ORDERS, HOST, genuine);
        topics.write(Topic.ORDERS, HOST, key.seal(restart(beat, beat.epoch(), beat.uptime() - 1)));
        topics.write(Topic.ORDERS, HOST, key.seal(restart(beat, beat.epoch() - 1, later)));

        await().atMost(Tiercel.PATIENCE)
                .untilAsserted(
                        () -> assertThat(findings("reason", "command-refused").toString())
                                .contains("forged", "replayed", "expired", "deposed"));
        assertThat(hooks.received())
                .anyMatch(hook -> hook.body().at("/data/kind").asText().equals("refused-message"));
        assertThat(lab.process(HOST)).isEqualTo(running);
    }

    private static Order restart(Report.Beat beat, long epoch, long expires) {
        var compute = beat.layers().stream()
                .filter(layer -> layer.layer().equals("nova-compute"))
                .findFirst()
                .orElseThrow();
        var task = new Order.Restart(compute.layer(), compute.process());
        return new Order(UUID.randomUUID().toString(), beat.host(), beat.run(), epoch, expires, task);
    }

    @Test
    void oneSpyCannotSpeakForAnotherHost() throws Exception {
        var otherKey = Pass.read(lab.home().resolve("run/spies/compute-2.pass")).key();
        var crash = new Watched("nova-compute", "1", Watched.Condition.CRASHED, "it is said to have crashed", true);
        var entry = new Report.Entry(1, 0, new Happening.LayerChanged(crash));

        Topics.of(tiercel)
                .write(
                        Topic.REPORTS,
                        HOST,
                        otherKey.seal(new Report.Batch(HOST, "run", 1, "log", List.of(entry), false)));

        await().atMost(Tiercel.PATIENCE)
                .until(() -> !findings("reason", "report-forged").isEmpty());
        assertThat(calledDown()).isEmpty();
        assertThat(repairs()).isEmpty();
    }
}
