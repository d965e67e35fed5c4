package org.tiercel.spy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.BadInput;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Report.Answer;
import org.tiercel.core.spy.Report.Batch;
import org.tiercel.core.spy.Report.Beat;
import org.tiercel.core.spy.Watched;
import org.tiercel.spy.caps.CapOptions;
import org.tiercel.spy.link.Run;
import org.tiercel.spy.log.LogOptions;
import org.tiercel.spy.log.Moment;
import org.tiercel.spy.log.SpyFolder;
import org.tiercel.spy.log.SpyLog;
import org.tiercel.spy.probe.Probe;
import org.tiercel.spy.watch.WatchOptions;

/** A whole spy, between a fake watcher and a fake Kafka. */
class SpyTest {
    private static final HostKey KEY = new HostKey("compute-1", new byte[] {1});
    private static final Watched CRASHED = new Watched("nova-compute", "p1", Watched.Condition.CRASHED, "killed", true);

    @TempDir
    Path folder;

    private final FakeKafka kafka = new FakeKafka();
    private final FakeWatcher watcher = new FakeWatcher();
    private volatile boolean passExists = true;
    private Consumer<Happening> listener;
    private Spy spy;

    @AfterEach
    void stop() {
        kafka.away = false;
        if (spy != null) {
            spy.close();
        }
    }

    @Test
    void beatsWithItsLayersAndAnAddressThatPeersCanProbe() throws Exception {
        watcher.layers = List.of(CRASHED);
        start();
        soon().until(() -> kafka.all(Beat.class).size() >= 2);

        Beat first = kafka.all(Beat.class).get(0);
        Beat second = kafka.all(Beat.class).get(1);
        assertThat(spy.ready()).isTrue();
        assertThat(first.layers()).containsExactly(CRASHED);
        assertThat(first.guestIds()).containsExactly("server-1", "server-2");
        assertThat(second.guestIds()).isNull();
        assertThat(second.guests()).isEqualTo(2);
        assertThat(second.uptime()).isGreaterThan(first.uptime());
        assertThat(Probe.reach(new Order.Reach("compute-1", first.addresses()), Duration.ofSeconds(10))
                        .result())
                .isEqualTo(Outcome.Result.DONE);
    }

    @Test
    void aBeatNeverClaimsAHappeningThatItsLayersDoNotShow() throws Exception {
        passExists = false;
        start();
        watcher.onLook = () -> {
            watcher.onLook = () -> {};
            watcher.layers = List.of(CRASHED);
            listener.accept(new Happening.LayerChanged(CRASHED));
        };
        passExists = true;
        soon().until(() -> kafka.all(Beat.class).size() >= 2);

        assertThat(kafka.all(Beat.class).subList(0, 2))
                .extracting(Beat::logged, Beat::layers)
                .containsExactly(tuple(0L, List.of()), tuple(1L, List.of(CRASHED)));
    }

    @Test
    void deliversAfterAnOutageAndACrashInOrderAndInBoundedBatches() throws Exception {
        var happenings = IntStream.range(0, 250)
                .mapToObj(number -> new Happening.GuestStarted("server-" + number))
                .toList();
        try (var earlier = SpyFolder.open(folder)) {
            Moment now = Moment.now();
            var minuteAgo = new Moment(now.boot(), now.sinceBoot() - 60_000, now.wall() + 999_999);
            var log = SpyLog.open(earlier, new LogOptions(LogOptions.Mode.OPTIMISTIC, 1 << 20), () -> minuteAgo);
            happenings.forEach(log::append);
            log.acknowledge(10);
        }
        kafka.away = true;
        start();
        soon().until(() -> kafka.failedSends.get() >= 4);
        assertThat(spy.ready()).isFalse();

        kafka.away = false;
        soon().until(() -> kafka.entries().size() >= 240);

        assertThat(kafka.entries()).extracting(Report.Entry::what).isEqualTo(happenings.subList(10, 250));
        assertThat(kafka.entries()).allMatch(entry -> entry.age() >= 60_000);
        assertThat(kafka.all(Batch.class))
                .extracting(batch -> batch.entries().size(), Batch::more)
                .containsExactly(tuple(100, true), tuple(100, true), tuple(40, false));
    }

    @Test
    void followsKafkaToAnotherPortAndMissesNoOrderOnTheWay() throws Exception {
        start();
        soon().until(spy::ready);
        String run = kafka.reports.get(0).run();

        kafka.address = "127.0.0.1:2";
        kafka.order("compute-1", restart("o1", run));

        soon().until(() -> !kafka.all(Answer.class).isEmpty());
        assertThat(watcher.restarted).containsExactly("nova-compute p1");
    }

    @Test
    void replacesAProducerThatHasFailedForGood() throws Exception {
        kafka.poisonNextProducer.set(true);
        start();

        soon().until(spy::ready);
        assertThat(kafka.failedSends).hasPositiveValue();
    }

    @Test
    void readsOnlyItsOwnOrdersAndOnlyFromItsStart() throws Exception {
        kafka.order("compute-1", restart("old", "an earlier run"));
        start();
        soon().until(spy::ready);

        kafka.order("compute-2", "sealed with another key".getBytes(UTF_8));
        kafka.order("compute-1", restart("o1", kafka.reports.get(0).run()));
        soon().until(() -> !kafka.all(Answer.class).isEmpty()
                && kafka.all(Beat.class).stream().anyMatch(beat -> beat.epoch() == 7));
        spy.close();

        assertThat(kafka.all(Answer.class)).extracting(Answer::orderId).containsExactly("o1");
        assertThat(kafka.entries()).extracting(Report.Entry::what).containsExactly(new Happening.Leaving());
    }

    @Test
    void itsFarewellIsItsLastWord() throws Exception {
        start();
        soon().until(spy::ready);
        listener.accept(new Happening.LayerChanged(CRASHED));

        spy.close();

        assertThat(kafka.entries())
                .extracting(Report.Entry::what)
                .containsExactly(new Happening.LayerChanged(CRASHED), new Happening.Leaving());
        assertThat(kafka.reports.get(kafka.reports.size() - 1)).isInstanceOf(Batch.class);
    }

    @Test
    void beatsWhileTheLogIsStuck() throws Exception {
        try (var data = SpyFolder.open(folder)) {
            var log = SpyLog.open(data, LogOptions.DEFAULT, Moment::now);
            var sent = new CopyOnWriteArrayList<Report>();
            var heart = new Heart(
                    Run.begin("compute-1"),
                    Duration.ofSeconds(1),
                    log,
                    watcher,
                    () -> 0,
                    List::of,
                    report -> sent.add(report.get()));
            // A write holds the log's monitor until the disk answers.
            synchronized (log) {
                soon().until(() -> heart.beat(() -> {}) != null);
            }
            assertThat(sent).hasSize(1);
        }
    }

    private static byte[] restart(String id, String run) {
        return KEY.seal(new Order(id, "compute-1", run, 7, 600_000, new Order.Restart("nova-compute", "p1")));
    }

    private static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
    }

    private void start() throws BadInput, IOException {
        var restarts = Map.of("nova-compute", new WatchOptions.Restart(List.of()));
        var options = new SpyOptions(
                new WatchOptions("compute-1", false, List.of(), restarts, folder.resolve("watch")),
                CapOptions.OFF,
                folder,
                LogOptions.DEFAULT,
                Duration.ofMillis(20),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                List.of());
        spy = Spy.start(options, this::pass, kafka, (watch, happenings) -> {
            listener = happenings;
            return watcher;
        });
    }

    private Pass pass() throws IOException {
        if (!passExists) {
            throw new IOException("nothing answers");
        }
        return new Pass(KEY, new Kafka(kafka.address, "test"), null);
    }
}
